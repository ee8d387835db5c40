import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RankedQueue } from '../../src/crawl/frontier/ranked-queue.ts';
import type { PageRecord } from '../../src/model/page-record.ts';
import { page, type Routes } from '../support/site.ts';
import { pageRequests, subject } from './harness.ts';

/** Page 0 is the home page. */
function graph(links: number[][]): Routes {
  const path = (index: number): string => (index === 0 ? '/' : `/p${index}`);
  return Object.fromEntries(links.map((to, index) => [path(index), page(`Page ${index}`, { links: to.map(path) })]));
}

const SITE = [[1, 2, 3, 4], [5, 4], [], [], [6], [], []];

test.for([
  ['breadth', [1, 2, 3, 4, 5, 6]],
  ['depth', [1, 5, 2, 3, 4, 6]],
  ['page_rank', [1, 4, 6, 2, 3, 5]],
] as const)('%s visits in its order, also across a resume', async ([ranker, order]) => {
  const expected = order.map((index) => `/p${index}`);
  const whole = await subject(graph(SITE), { ranker, concurrency: 1 });
  await whole.crawl();
  expect(pageRequests(whole.site)).toEqual(expected);

  const parted = await subject(graph(SITE), { ranker, concurrency: 1 });
  await parted.crawl({ maxPages: 2 });
  expect(await parted.crawl({ resume: true })).toMatchObject({ indexed: 7, complete: true });
  expect(pageRequests(parted.site)).toEqual(expected);
});

test('a shorter way that is found late, even after a resume, brings the pages behind it within the depth', async () => {
  const { crawl } = await subject(graph([[1, 2], [3], [4], [4], [5], [6], []]), {
    ranker: 'depth',
    concurrency: 1,
    maxDepth: 3,
  });
  expect((await crawl({ maxPages: 4 })).heldPaths).toEqual(['/', '/p1', '/p3', '/p4']);
  expect((await crawl({ resume: true })).heldPaths).toEqual(['/', '/p1', '/p2', '/p3', '/p4', '/p5']);
});

test('every ranker reads exactly the pages within the depth', async () => {
  const graphs = fc.array(fc.array(fc.nat(19), { minLength: 2, maxLength: 3 }), { minLength: 20, maxLength: 20 });
  for (const links of fc.sample(graphs, { numRuns: 5, seed: 1 })) {
    let within = [0];
    for (let depth = 0; depth < 4; depth++)
      within = [...new Set(within.flatMap((from) => [from, ...(links[from] ?? [])]))];
    for (const ranker of ['depth', 'page_rank'] as const) {
      const { site, crawl } = await subject(graph(links), { ranker, maxDepth: 4, concurrency: 2 });
      await crawl();
      expect(pageRequests(site).sort()).toEqual(within.flatMap((index) => (index ? `/p${index}` : [])).sort());
    }
  }
});

test('the ranked queue gives the highest rank first, whatever was moved or taken out', () => {
  const steps = fc.array(fc.tuple(fc.nat(15), fc.option(fc.nat(5))), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(steps, (changes) => {
      const queue = new RankedQueue(({ importance = 0 }) => importance);
      const waiting = new Map<number, PageRecord>();
      for (const [id, importance] of changes) {
        const record = waiting.get(id) ?? { key: String(id), url: '', depth: 1 };
        if (importance === null) {
          expect(queue.delete(record)).toBe(waiting.delete(id));
        } else {
          waiting.set(id, Object.assign(record, { importance }));
          queue.add(record);
          queue.rerank(record);
        }
        expect(queue.peek()).toBe([...waiting.values()].sort((a, b) => Number(b.importance) - Number(a.importance))[0]);
      }
    }),
  );
});
