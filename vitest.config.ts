import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { TEST_WORKER } from './test/support/node-flags.ts';

/** These replace a module, or set a variable that a module reads as it loads. */
const ISOLATED = [
  'test/guards/public-only.test.ts',
  'test/outside/windows.test.ts',
  'test/publish/meili-retry.test.ts',
  'test/visit/find-browser.test.ts',
];

export default defineConfig({
  test: {
    projects: [
      // Loading the product and Playwright takes longer than most files' tests do, so files share their processes.
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
    execArgv: TEST_WORKER,
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/shield-local-meili.mjs',
    // Tests wait for events, so these limits only end a test that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A worker that drives a browser keeps more than one core busy, but it also waits for servers and retries.
    maxWorkers: Math.max(4, Math.floor(availableParallelism() / 2)),
  },
});
