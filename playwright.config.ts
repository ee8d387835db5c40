import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { findInstalledBrowser } from './src/visit/browser/find-browser.ts';

/** For the project's own pages. The crawler is tested with vitest. */
export default defineConfig({
  testDir: 'test/pages',
  testMatch: '*.spec.ts',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  fullyParallel: true,
  workers: Math.max(3, Math.floor(availableParallelism() / 2)),
  use: {
    launchOptions: { executablePath: await findInstalledBrowser({ headed: false }), args: ['--disable-gpu'] },
    // Recording every test would double its cost. To follow a failure, run it again with `--trace on`.
    screenshot: 'only-on-failure',
  },
});
