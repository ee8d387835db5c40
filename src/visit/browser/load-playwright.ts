import { createRequire } from 'node:module';
import type * as Playwright from 'playwright';

/** Loaded on first use, and by `require`: `import` would first scan all of its bundles for their exports. */
export function loadPlaywright(): typeof Playwright {
  return createRequire(import.meta.url)('playwright') as typeof Playwright;
}
