import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prose } from '../support/prose.ts';
import { type Answer, Index, type Page, page, type Site } from './simulation.ts';

const NAMES = ['home', 'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i'];
const RUNS = { seed: 1, numRuns: 300 };

const forEachPage = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<T[]> =>
  fc.array(value, { minLength: NAMES.length, maxLength: NAMES.length });
const byName = <T>(values: T[]): Record<string, T> => Object.fromEntries(NAMES.map((name, at) => [name, values[at]!]));

/** Any graph of links. Some pages have a widget that always fails, and some are in a sitemap. */
const anySite = fc.record({
  pages: forEachPage(fc.record({ links: fc.subarray(NAMES, { maxLength: 4 }), hasWidget: fc.boolean() })).map((all) =>
    byName(all.map(({ links, hasWidget }, at) => page(NAMES[at]!, { links, failing: hasWidget ? ['widget'] : [] }))),
  ),
  sitemap: fc.subarray(NAMES, { maxLength: 3 }),
});

const notice = (id: string, noindex = false): Page => page('Wait', { text: `${prose('notice', 40)} ${id}`, noindex });
const lacking = (sound: Page, change: Partial<Page>): Page => ({
  ...sound,
  ...change,
  failing: [...sound.failing!, `${Object.keys(change).join()} of ${sound.title}`],
});

/** What can go wrong with one page. `id` differs each time. */
const FAILURES: Record<string, (sound: Page, id: string) => Site[string]> = {
  down: () => 'down',
  'gone for a moment': (sound) => ['gone', sound],
  'without links for a moment': (sound) => [{ ...sound, links: [] }, sound],
  'without some text': (sound) => lacking(sound, { text: sound.text.slice(0, -20) }),
  'without its list': (sound) => lacking(sound, { links: [] }),
  'an error view': (sound, id) => lacking(sound, { text: prose(id, 80), links: [] }),
  'a noindex error view': (sound) => lacking(sound, { text: 'Oops', noindex: true, links: [] }),
  'a bot check': (_, id) => ({ ...notice(id), text: `${prose('notice', 20)} ${id}` }),
  'a noindex bot check': (_, id) => ({ ...notice(id, true), text: `${prose('notice', 20)} ${id}` }),
  'a consent wall': () => ({ to: 'wall', permanent: false }),
  'a sign-in elsewhere': () => ({ to: 'sso', permanent: false }),
};

const anyBadRun = fc.record({
  failures: forEachPage(fc.option(fc.constantFrom(...Object.keys(FAILURES)), { freq: 2 })),
  sitemap: fc.constantFrom('read', 'failed', 'missing'),
  looksOnce: fc.boolean(),
});

test('no sequence of failed runs loses text, and a good run then finds nothing to do', () => {
  fc.assert(
    fc.property(anySite, fc.array(anyBadRun, { maxLength: 5 }), fc.boolean(), ({ pages, sitemap }, runs, isFormat1) => {
      const index = new Index();
      index.crawl(pages, { sitemap });
      const { texts } = index;
      // Such records do not say what led to them, so a link or a sitemap that vanishes without a sign is not missed.
      const isSilent = runs.some(
        (run) => run.sitemap === 'missing' || run.failures.includes('without links for a moment'),
      );
      if (isFormat1 && !isSilent) index.forgetStates();

      for (const [number, run] of runs.entries()) {
        const answers = NAMES.map(
          (name, at) => FAILURES[run.failures[at] ?? '']?.(pages[name]!, `${number}${name}`) ?? pages[name]!,
        );
        const listed = { read: sitemap, failed: 'failed' as const, missing: undefined }[run.sitemap];
        index.crawl(
          { ...byName(answers), wall: notice('', true), sso: 'outside' },
          { sitemap: listed, looksOnce: run.looksOnce },
        );
        expect(index.texts).toEqual(texts);
      }
      expect(index.crawl(pages, { sitemap })).toMatchObject({ write: [], remove: [], held: [] });
    }),
    RUNS,
  );
});

const CHANGES: Record<string, (before: Page) => Answer> = {
  edit: (before) => ({ ...before, text: `${before.text.slice(0, -50)} and more` }),
  rewrite: (before) => ({ ...before, text: prose(`new ${before.title}`) }),
  cut: (before) => ({ ...before, text: before.text.slice(0, 60) }),
  'fewer links': (before) => ({ ...before, links: before.links.slice(1) }),
  'a new page without links': (before) => ({
    ...before,
    title: `New ${before.title}`,
    text: prose(`other ${before.title}`),
    links: [],
  }),
  noindex: (before) => ({ ...before, noindex: true, failing: [] }),
  deletion: () => 'gone',
  move: (before) => ({ to: `moved/${before.title}`, permanent: true }),
};

test('every lasting honest change arrives within two runs, unless it is refused as too much', () => {
  const anyChanges = forEachPage(fc.option(fc.constantFrom(...Object.keys(CHANGES)), { freq: 2 }));
  let arrived = 0;
  fc.assert(
    fc.property(anySite, anyChanges, ({ pages, sitemap }, changes) => {
      const site = {
        ...byName(NAMES.map((name, at) => CHANGES[changes[at] ?? '']?.(pages[name]!) ?? pages[name]!)),
        ...Object.fromEntries(NAMES.map((name) => [`moved/${name}`, pages[name]!])),
      };
      const [index, fresh] = [new Index(), new Index()];
      index.crawl(pages, { sitemap });
      fresh.crawl(site, { sitemap });

      index.crawl(site, { sitemap });
      const { refusal } = index.crawl(site, { sitemap });
      if (refusal) index.crawl(site, { sitemap, forcePrune: true });
      else arrived += 1;
      expect(index.texts).toEqual(fresh.texts);
      expect(index.crawl(site, { sitemap })).toMatchObject({ write: [], remove: [], held: [] });
    }),
    RUNS,
  );
  expect(arrived).toBeGreaterThan(RUNS.numRuns / 2);
});

test('every indexed page has exactly one fate, and every written one a state', () => {
  fc.assert(
    fc.property(anySite, anyBadRun, fc.boolean(), ({ pages, sitemap }, { failures, looksOnce }, forcePrune) => {
      const index = new Index();
      index.crawl(pages, { sitemap });
      const { size } = index.pages;
      const site = byName(NAMES.map((name, at) => FAILURES[failures[at] ?? '']?.(pages[name]!, name) ?? pages[name]!));
      const { write, states, report } = index.crawl(site, { sitemap, looksOnce, forcePrune });

      const settled = [...report.changed, ...[...report.removed, ...report.kept].map(({ url }) => url)];
      expect(new Set(settled).size).toBe(settled.length);
      expect(settled.length + report.unchanged).toBe(size);
      expect(write.filter((id) => !states.has(id))).toEqual([]);
    }),
    RUNS,
  );
});
