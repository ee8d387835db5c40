import { describe, expect, test } from 'vitest';
import type { Plan } from '../../src/publish/plan/plan.ts';
import { prose } from '../support/prose.ts';
import { type Answer, Index, type Options, type Page, page, type Site } from './simulation.ts';

const OTHERS = ['c', 'd', 'e', 'f', 'g', 'h'];
const HOME = page('home', { links: ['a', 'b', 'hub', ...OTHERS] });
/** Only `hub` leads to `leaf`. */
const SITE: Site = {
  home: HOME,
  hub: page('hub', { links: ['leaf', 'home'] }),
  ...Object.fromEntries(['a', 'b', 'leaf', ...OTHERS].map((name) => [name, page(name)])),
};

const notice = (id: string, fields?: Partial<Page>): Page =>
  page('Just a moment', { text: `${prose('notice', 50)} ${id}`, ...fields });
const shortened = (name: string, words: number, fields?: Partial<Page>): Page =>
  page(name, { text: prose(name, words), ...fields });
const moved = (to: string): Answer => ({ to, permanent: true });
const diverted = (to: string): Answer => ({ to, permanent: false });
const unlinking = (...names: string[]): Page => ({
  ...HOME,
  links: HOME.links.filter((link) => !names.includes(link)),
});

function published(site: Site = {}, options?: Options): Index {
  const index = new Index();
  index.crawl({ ...SITE, ...site }, options);
  return index;
}

/** What a plan does, by page: `written`, `removed`, or the cause of its hold. */
function fates({ report, held }: Plan): Record<string, string> {
  return Object.fromEntries([
    ...held.map(({ url, cause }) => [url, cause]),
    ...[...report.added, ...report.changed].map((url) => [url, 'written']),
    ...report.removed.map(({ url }) => [url, 'removed']),
  ]);
}

const after = (change: Site, options?: Options): Plan => published().crawl({ ...SITE, ...change }, options);

test('a run that finds no change writes nothing, not even a state', () => {
  expect(after({})).toMatchObject({ write: [], remove: [], held: [], states: new Map(), report: { unchanged: 11 } });
});

describe('at once', () => {
  test.for<[string, Site, Record<string, string>]>([
    ['an edit', { a: shortened('a', 40) }, { a: 'written' }],
    ['a rewrite', { a: page('other') }, { a: 'written' }],
    ['an addition while a request fails', { a: shortened('a', 90, { failing: ['api'] }) }, { a: 'written' }],
    [
      'an edit beside a new exception',
      { a: shortened('a', 40, { failing: ['x'], faultKind: 'exception' }) },
      { a: 'written' },
    ],
    ['a 404', { a: 'gone' }, { a: 'removed' }],
    ['a 404 for a hub', { hub: 'gone' }, { hub: 'removed', leaf: 'removed' }],
    ['a lost link', { home: unlinking('a') }, { a: 'removed' }],
    [
      'a lost link while another page is down',
      { home: unlinking('a'), hub: 'down' },
      { a: 'removed', hub: 'unread', leaf: 'unreached' },
    ],
    ['noindex', { a: page('a', { noindex: true, failing: ['api'] }) }, { a: 'removed' }],
    ['robots.txt', { a: 'barred' }, { a: 'removed' }],
    ['a move for now', { a: diverted('new'), new: page('a') }, { a: 'removed', new: 'written' }],
    ['a merge for good', { a: moved('c'), b: moved('c') }, { a: 'removed', b: 'removed' }],
    ['a move out of the scope', { a: moved('away'), away: 'outside' }, { a: 'removed' }],
    ['a redirect to a 404', { a: diverted('dead') }, { a: 'removed' }],
  ])('%s is published', ([, change, expected]) => {
    expect(fates(after(change))).toEqual(expected);
  });

  test('two versions of a page are rewritten alike', () => {
    const versions = (text: string): Site => ({ a: page('v1', { text }), b: page('v2', { text }) });
    const plan = published(versions(prose('old'))).crawl({ ...SITE, ...versions(prose('new')) });
    expect(fates(plan)).toEqual({ a: 'written', b: 'written' });
  });

  test('a page shrinks beside a widget that has failed before', () => {
    const index = published();
    expect(fates(index.crawl({ ...SITE, a: page('a', { failing: ['widget'] }) }))).toEqual({});
    expect(fates(index.crawl({ ...SITE, a: shortened('a', 40, { failing: ['widget'] }) }))).toEqual({ a: 'written' });
  });
});

describe('for as long as it lasts', () => {
  test.for<[string, Site, Record<string, string>]>([
    ['a page that is down', { hub: 'down' }, { hub: 'unread', leaf: 'unreached' }],
    ['a small loss to a failed request', { a: shortened('a', 59, { failing: ['api'] }) }, { a: 'failed-request' }],
    ['a longer error view', { a: page('a', { text: prose('error', 90), failing: ['api'] }) }, { a: 'failed-request' }],
    ['a crash', { a: shortened('a', 5, { failing: ['x'], faultKind: 'exception' }) }, { a: 'failed-request' }],
    [
      'links lost to a failed request',
      { hub: page('hub', { failing: ['api'] }) },
      { hub: 'failed-request', leaf: 'unreached' },
    ],
    ['a notice with an id', { a: notice('x17'), b: notice('y28') }, { a: 'notice', b: 'notice' }],
    ['a notice without one', { a: notice(''), b: notice('') }, { a: 'notice', b: 'notice' }],
    [
      'a noindex notice',
      { a: notice('', { noindex: true }), b: notice('', { noindex: true }) },
      { a: 'notice', b: 'notice' },
    ],
    ['a notice on a hub and behind it', { hub: notice('1'), leaf: notice('2') }, { hub: 'notice', leaf: 'notice' }],
    [
      'a wall',
      { a: diverted('wall'), b: diverted('wall'), wall: notice('') },
      { a: 'notice', b: 'notice', wall: 'notice' },
    ],
    ['a noindex wall before one page', { a: diverted('wall'), wall: notice('', { noindex: true }) }, { a: 'unread' }],
    ['a redirect out of the scope for now', { a: diverted('away'), away: 'outside' }, { a: 'unread' }],
    ['a redirect to a page that is down', { a: moved('b'), b: 'down' }, { a: 'unread', b: 'unread' }],
  ])('%s is held, until forcePrune', ([, change, expected]) => {
    const index = published();
    const { texts } = index;
    for (let run = 0; run < 3; run++) expect(fates(index.crawl({ ...SITE, ...change }))).toEqual(expected);
    expect(index.texts).toEqual(texts);
    expect(index.crawl({ ...SITE, ...change }, { forcePrune: true }).held).toEqual([]);
    for (const name of Object.keys(expected))
      if (name !== 'hub' && name !== 'wall') expect(index.texts[name]).not.toBe(texts[name]);
  });

  test('a notice is held in a script without spaces, and on pages that differed only in their numbers', () => {
    const product = (number: number): Page =>
      page(`商品${number}`, { text: `この商品の価格は${number}円です。送料は無料です。` });
    const wall = (id: string): Page =>
      page('確認', { text: `アクセスが集中しています。しばらくしてからお試しください。${id}` });
    const plan = published({ a: product(1), b: product(2) }).crawl({ ...SITE, a: wall('a1'), b: wall('b2') });
    expect(fates(plan)).toEqual({ a: 'notice', b: 'notice' });
  });

  test.for(['failed', undefined] as const)('the pages of a sitemap that is %s stay while they answer', (sitemap) => {
    const index = published({ x: page('x'), y: page('y') }, { sitemap: ['x', 'y'] });
    expect(fates(index.crawl({ ...SITE, x: page('x') }, { sitemap }))).toEqual({ x: 'unreached', y: 'removed' });
    expect(fates(index.crawl({ ...SITE, x: page('x') }, { sitemap }))).toEqual({ x: 'unreached' });
    expect(fates(index.crawl({ ...SITE, x: page('x') }, { sitemap: [] }))).toEqual({ x: 'removed' });
  });

  test('what a page outside the scope led to stays', () => {
    expect(fates(after({ hub: 'outside' }))).toEqual({ leaf: 'unreached' });
  });
});

describe('once', () => {
  test.for<[string, Site, string]>([
    ['a cut', { a: shortened('a', 20) }, 'written'],
    ['a cut with noindex', { a: shortened('a', 20, { noindex: true }) }, 'removed'],
    ['a redirect for now to another page', { a: diverted('home') }, 'removed'],
  ])('%s is held, and the next run publishes it', ([, change, fate]) => {
    const index = published();
    expect(fates(index.crawl({ ...SITE, ...change }))).toEqual({ a: 'text-lost' });
    expect(fates(index.crawl({ ...SITE, ...change }))).toEqual({ a: fate });
  });

  test.for<[string, Page, string]>([
    ['the same text but for a counter', page('a', { text: `${prose('a', 20)} 2` }), 'written'],
    ['another short text', page('a', { text: prose('other', 20) }), 'text-lost'],
  ])('a cut that is followed by %s', ([, second, fate]) => {
    const index = published();
    index.crawl({ ...SITE, a: page('a', { text: `${prose('a', 20)} 1` }) });
    expect(fates(index.crawl({ ...SITE, a: second }))).toEqual({ a: fate });
  });

  test('a good run in between starts the count anew', () => {
    const index = published();
    for (const a of [shortened('a', 20), page('a')]) index.crawl({ ...SITE, a });
    expect(fates(index.crawl({ ...SITE, a: shortened('a', 20) }))).toEqual({ a: 'text-lost' });
  });

  test('a bot check on one hub never reads the same twice', () => {
    const index = published();
    for (const id of ['1', '2', '3'])
      expect(fates(index.crawl({ ...SITE, hub: notice(id) }))).toEqual({ hub: 'text-lost', leaf: 'unreached' });
  });
});

describe('a second look', () => {
  test.for<[string, Site]>([
    ['a 404', { hub: ['gone', SITE.hub as Page] }],
    ['a lost link', { home: [unlinking('a'), HOME] }],
  ])('takes back %s', ([, change]) => {
    expect(fates(after(change))).toEqual({});
  });

  test('is needed for every removal', () => {
    const plan = after({ a: 'gone', home: unlinking('hub') }, { looksOnce: true });
    expect(fates(plan)).toEqual({ a: 'unconfirmed', hub: 'unconfirmed', leaf: 'unconfirmed' });
  });

  test('removes nothing unseen after an incomplete crawl, even with forcePrune', () => {
    const plan = after({ home: unlinking('a') }, { complete: false, forcePrune: true });
    expect(plan).toMatchObject({ remove: [], report: { kept: [{ url: 'a' }] } });
  });
});

describe('a reading from before the last run', () => {
  const NEWER: Site = {
    ...SITE,
    home: { ...HOME, links: [...HOME.links, 'new'] },
    new: page('new'),
    a: page('fixed'),
    b: 'gone',
  };

  test.for([{}, { forcePrune: true }, { looksOnce: true }])('undoes nothing of it (%j)', (options) => {
    const index = published();
    index.crawl(NEWER);
    const { texts } = index;
    const both = Object.keys(NEWER).map((name) => [name, [SITE[name] ?? 'gone', NEWER[name]]]);
    index.crawl(Object.fromEntries(both), { ...options, startedAt: 1.5 });
    expect(index.texts).toEqual(texts);
  });

  test('does not bring back a page whose removal was all that the last run did', () => {
    const index = published();
    index.crawl({ ...SITE, b: 'gone' });
    expect(fates(index.crawl(SITE, { startedAt: 1.5, looksOnce: true }))).toEqual({ b: 'newer-reading' });
  });
});

describe('records without a state', () => {
  const stateless = (site?: Site): Index => {
    const index = published(site);
    index.forgetStates();
    return index;
  };

  test('get one, and are not written again', () => {
    const plan = stateless().crawl(SITE);
    expect([plan.write, plan.states.size]).toEqual([[], 11]);
  });

  test('lose nothing to a list that fails from the first run on', () => {
    const index = stateless();
    for (let run = 0; run < 3; run++)
      expect(fates(index.crawl({ ...SITE, hub: page('hub', { failing: ['api'] }) }))).toEqual({ leaf: 'unreached' });
  });

  test('take an edit and a lost link beside a widget that fails on every page', () => {
    const failing = (site: Site): Site =>
      Object.fromEntries(
        Object.entries(site).map(([name, each]) => [name, { ...(each as Page), failing: ['widget'] }]),
      );
    const [index, site] = [stateless(), failing({ ...SITE, a: shortened('a', 40), home: unlinking('b') })];
    expect(fates(index.crawl(site))).toEqual({ a: 'written', b: 'unreached' });
    expect(fates(index.crawl(site))).toEqual({ b: 'removed' });
  });
});

describe('much of a site at once', () => {
  function star(total: number, changed: number, change: (name: string) => Answer, options?: Options): Plan {
    const names = Array.from({ length: total - 1 }, (_, number) => `p${number}`);
    const site = {
      home: page('home', { links: names }),
      ...Object.fromEntries(names.map((name) => [name, page(name)])),
    };
    const index = new Index();
    index.crawl(site);
    return index.crawl(
      { ...site, ...Object.fromEntries(names.slice(0, changed).map((name) => [name, change(name)])) },
      options,
    );
  }

  test.for([
    [2, 5, false],
    [3, 7, false],
    [3, 6, true],
    [10, 40, false],
    [11, 55, false],
    [11, 54, true],
  ] as const)('%i of %i pages are much: %s', ([changed, total, isMuch]) => {
    expect(star(total, changed, () => 'gone').refusal !== undefined).toBe(isMuch);
    const { problem, refusal } = star(total, changed, () => 'down');
    expect([problem !== undefined, refusal]).toEqual([isMuch, undefined]);
  });

  test('is counted in text too, and yields to forcePrune', () => {
    const trim = (name: string): Answer => shortened(name, 35);
    expect(star(20, 19, trim).refusal).toMatch(/40% of the text of site.*--force-prune/);
    expect(star(20, 19, trim, { forcePrune: true }).refusal).toBeUndefined();
  });

  test('may be rewritten, or move', () => {
    expect(star(20, 19, (name) => page(`new ${name}`))).toMatchObject({ refusal: undefined, held: [] });
    const names = Object.keys(SITE).filter((name) => name !== 'home');
    const site = Object.fromEntries(
      names.flatMap((name) => [
        [name, moved(`new/${name}`)],
        [`new/${name}`, SITE[name]!],
      ]),
    );
    const plan = after(site);
    expect([plan.refusal, plan.remove.length]).toEqual([undefined, 10]);
  });
});

test("a page that fails a pipeline's conditions leaves, unless a request of it has begun to fail", () => {
  const wants = ({ url }: { url: string }): boolean => url !== 'a' && url !== 'b';
  expect(fates(after({ b: page('b', { failing: ['api'] }) }, { wants }))).toEqual({
    a: 'removed',
    b: 'failed-request',
  });
});
