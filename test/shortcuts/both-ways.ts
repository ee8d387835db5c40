import { expect } from 'vitest';
import { type Crawled, type Options, subject } from '../crawl/harness.ts';
import type { Routes } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

/** Crawls with the shortcuts and without, expects the same documents, and gives the crawl that took them. */
export async function bothWays(routes: Routes, pages: number, options: Options = {}): Promise<Crawled> {
  const { crawl } = await subject(routes);
  const full = await crawl({ render: 'always', dataDir: tempDir(), concurrency: 2 });
  const fast = await crawl({ render: 'auto', concurrency: 2, ...options });
  expect(full.indexed).toBe(pages);
  expect(fast.held).toEqual(full.held);
  return fast;
}
