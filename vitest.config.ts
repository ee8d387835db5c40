import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/shield-local-meili.mjs',
    // Tests wait for events, so these limits only end a test that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A worker that drives a browser keeps more than one core busy, but it also waits for servers and retries.
    maxWorkers: Math.max(3, Math.floor(availableParallelism() / 2)),
  },
});
