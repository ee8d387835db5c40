import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Articles } from '../../src/store/articles.ts';
import { publishedFile } from '../../src/store/published-schema.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { prose } from '../support/prose.ts';
import { hang, htmlDocument, linksTo, page, type Routes } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { numbered, star, subject } from './harness.ts';

const PATHS = numbered(6);

function execute(dataDir: string, sql: string): void {
  const db = new DatabaseSync(publishedFile(dataDir));
  db.exec(sql);
  db.close();
}

function pagesIn(dataDir: string): unknown[] {
  const store = openPublishedStore(dataDir);
  const articles = new Articles(store.db);
  const pages = [...store.documents()].map((document) => ({ ...document, article: articles.get(document.id) }));
  store.close();
  return pages;
}

interface Parts {
  text: number;
  banner: string;
  title: string;
  picture: number;
}

/** Few values for each part, so that pages often share a banner, a title or all of their text. */
const anyPage = fc.record<Parts>({
  text: fc.nat(9),
  banner: fc.constantFrom('', 'Sale ends soon', 'Sale ends soon', 'We have moved'),
  title: fc.constantFrom('Shop', 'Shop', 'Other'),
  picture: fc.nat(1),
});

function siteOf(pages: (Parts | null)[]): Routes {
  const render = ({ text, banner, title, picture }: Parts): string =>
    htmlDocument(
      title,
      `<div class="banner">${banner}</div>
       <div class="text"><h1>${prose(`heading ${text}`, 2)}</h1><p>${prose(`text ${text}`)}</p><img src="/${picture}.png"></div>`,
    );
  const present = pages.flatMap((parts, index) => (parts ? [[PATHS[index]!, render(parts)] as const] : []));
  const home = htmlDocument('Shop', `<h1>Welcome</h1><p>${linksTo(present.map(([path]) => path))}</p>`);
  return { '/': home, ...Object.fromEntries(present) };
}

test('after any changes, a recrawl holds the documents and articles of a first crawl', async () => {
  const { site, crawl } = await subject({}, { forcePrune: true });
  const firstPages = fc.array(anyPage, { minLength: PATHS.length, maxLength: PATHS.length });
  const edits = fc.array(fc.tuple(fc.nat(PATHS.length - 1), fc.option(anyPage)), { minLength: 1, maxLength: 3 });
  let changedByOthers = 0;

  const holds = async (first: Parts[], rounds: [number, Parts | null][][]): Promise<void> => {
    const [dataDir, pages] = [tempDir(), [...first] as (Parts | null)[]];
    site.routes = siteOf(pages);
    await crawl({ dataDir });
    for (const round of rounds) {
      for (const [index, parts] of round) pages[index] = parts;
      site.routes = siteOf(pages);
      const revalidated = new Set<string>();
      const { targets } = await crawl({
        dataDir,
        onEvent(event) {
          if (event.type === 'page' && event.path === 'revalidated') revalidated.add(event.url);
        },
      });
      changedByOthers += targets[0]!.changed.filter((url) => revalidated.has(url)).length;
      const fresh = tempDir();
      await crawl({ dataDir: fresh });
      expect(pagesIn(dataDir)).toEqual(pagesIn(fresh));
    }
  };
  const rounds = fc.array(edits, { minLength: 3, maxLength: 3 });
  await fc.assert(fc.asyncProperty(firstPages, rounds, holds), { seed: 1, numRuns: 6, endOnFailure: true });
  expect(changedByOthers).toBeGreaterThan(0);
});

test('a line becomes boilerplate in an unchanged page once other pages have it too, and text again after that', async () => {
  const parts = (text: number, banner: string): Parts => ({ text, banner, title: `Page ${text}`, picture: 0 });
  const withBanners = (count: number): Routes =>
    siteOf([0, 1, 2].map((at) => parts(at, at < count ? 'Sale ends soon' : '')));
  const { site, dataDir, crawl } = await subject(withBanners(1));
  const hasBanner = (): boolean => JSON.stringify(pagesIn(dataDir)[1]).includes('Sale ends soon');
  await crawl();
  expect(hasBanner()).toBe(true);
  site.routes = withBanners(3);
  expect((await crawl()).paths.revalidated).toBe(2);
  expect(hasBanner()).toBe(false);
  site.routes = withBanners(1);
  await crawl();
  expect(hasBanner()).toBe(true);
});

test('an unchanged page is neither decoded nor written', async () => {
  const { dataDir, crawl } = await subject(star(5), { concurrency: 1 });
  const forbidWrites = (tables: string[]): void => {
    for (const table of tables)
      for (const write of ['INSERT', 'UPDATE', 'DELETE'])
        execute(
          dataDir,
          `CREATE TRIGGER no_${write}_${table} AFTER ${write} ON ${table} BEGIN SELECT raise(ABORT, '${table}'); END`,
        );
  };
  const { held } = await crawl();
  execute(
    dataDir,
    `UPDATE cache SET reading = x'ff'; UPDATE documents SET body = x'ff'; UPDATE articles SET article = x'ff'`,
  );
  forbidWrites(['documents', 'articles', 'crawl_states', 'cache']);
  expect(await crawl()).toMatchObject({ held, paths: { revalidated: 6 } });
  // A page's row says by which path it was last loaded, and from now on that stays the same.
  forbidWrites(['pages']);
  expect(await crawl()).toMatchObject({ held, paths: { revalidated: 6 } });
});

test('a resumed crawl loads again the pages that it took from a cache that has gone since', async () => {
  const { site, dataDir, crawl } = await subject(star(3), { concurrency: 1 });
  const { held } = await crawl();
  const [last, stop] = [site.routes['/p3']!, new AbortController()];
  site.routes['/p3'] = () => {
    stop.abort();
    return hang();
  };
  await expect(crawl({ signal: stop.signal })).rejects.toThrow('aborted');

  execute(dataDir, 'DELETE FROM cache');
  site.routes['/p3'] = last;
  expect(await crawl({ resume: true })).toMatchObject({ held, paths: { plain: 4 } });
});

test('a stop arrives while the index is being written, and leaves it as it was', async () => {
  const { site, dataDir, crawl } = await subject(star(3));
  await crawl();
  const before = pagesIn(dataDir);
  site.routes['/p1'] = page('Page /p1', { body: '<p>All about Page /p1. And more.</p>' });

  const stop = new AbortController();
  const stopped = crawl({
    signal: stop.signal,
    // Like a signal from the system, this runs only once the event loop turns.
    onEvent(event) {
      if (event.type === 'phase' && event.phase === 'publishing') setImmediate(() => stop.abort());
    },
  });
  await expect(stopped).rejects.toThrow('aborted');
  expect(pagesIn(dataDir)).toEqual(before);
  expect((await crawl({ resume: true })).targets[0]?.changed).toEqual([site.url('/p1')]);
});

test('two crawls of one process take turns in writing one index', async () => {
  const [one, two] = [await subject(star(20)), await subject(star(20))];
  await Promise.all([one.crawl(), two.crawl({ dataDir: one.dataDir })]);
  expect(pagesIn(one.dataDir)).toHaveLength(42);
});
