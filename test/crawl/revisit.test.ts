import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { isDue, scheduleAfter } from '../../src/crawl/recrawl/schedule.ts';
import type { RecrawlSchedule } from '../../src/model/cache-entry.ts';
import { app, page, type Routes, redirect, sitemap, status, xml } from '../support/site.ts';
import { type Crawled, numbered, type Options, pageRequests, type Subject, star, subject } from './harness.ts';

const DAY_MS = 24 * 3_600_000;
const START = Date.parse('2030-01-01T00:00:00Z');

afterEach(() => void vi.useRealTimers());

type CrawlOn = (day: number, options?: Options) => Promise<Crawled & { asked: string[] }>;

/** With a maximum age of 16 days, a new page is due after one. `asked` lists the numbered pages that were requested. */
async function revisited(routes: Routes, always: Options = {}): Promise<Pick<Subject, 'site'> & { on: CrawlOn }> {
  const { site, crawl } = await subject(routes, { revisit: '16d', ...always });
  const on: CrawlOn = async (day, options) => {
    vi.setSystemTime(START + day * DAY_MS);
    site.requests.length = 0;
    return { ...(await crawl(options)), asked: [...new Set(pageRequests(site))].sort() };
  };
  return { site, on };
}

/** The days, of daily runs, on which a page is looked at. */
function looks(days: number, changesOn: (day: number) => boolean): number[] {
  const looked: number[] = [];
  let schedule: RecrawlSchedule | undefined;
  let hasChanged = false;
  for (let day = 0; day < days; day++) {
    // Every other run starts a minute early.
    const context = { now: day * DAY_MS - (day % 2) * 60_000, maxAgeMs: 8 * DAY_MS };
    hasChanged ||= changesOn(day);
    if (schedule && !isDue(schedule, context)) continue;
    schedule = scheduleAfter(schedule, hasChanged, context);
    hasChanged = false;
    looked.push(day);
  }
  return looked;
}

test('a quiet page is looked at less and less, and more again once it changes', () => {
  expect(looks(32, () => false)).toEqual([0, 1, 3, 7, 15, 23, 31]);
  expect(looks(32, (day) => day > 15)).toEqual([0, 1, 3, 7, 15, 23, 27, 29, 30, 31]);
});

test('whatever its changes, no page goes unseen for longer than the maximum age', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(99)), (changes) => {
      const days = [...looks(100, (day) => changes.includes(day)), 100];
      expect(Math.max(...days.map((day, index) => day - (days[index - 1] ?? 0)))).toBeLessThanOrEqual(8);
    }),
  );
});

test('a lowered maximum age holds at once, and a clock that was set back makes a page due', () => {
  const schedule = { lookedAt: 1000, intervalMs: 500 };
  expect(isDue(schedule, { now: 1100, maxAgeMs: 500 })).toBe(false);
  expect(isDue(schedule, { now: 1100, maxAgeMs: 100 })).toBe(true);
  expect(isDue(schedule, { now: 999, maxAgeMs: 500 })).toBe(true);
});

test('a page that changes is requested in every run, a quiet one when it is due', async () => {
  const { site, on } = await revisited(star(2));
  const asked = [];
  for (const day of [0, 1, 2, 3]) {
    site.routes['/p1'] = page(`News of day ${day}`);
    asked.push((await on(day)).asked.join());
  }
  expect(asked).toEqual(['/p1,/p2', '/p1,/p2', '/p1', '/p1,/p2']);
});

test('a page that is not due stays, and leads on to those that are new or have failed', async () => {
  const { site, on } = await revisited({
    '/': page('Home', { links: ['/p1'] }),
    '/p1': redirect('/p2'),
    '/p2': page('Hub', { links: ['/p3', '/p4'] }),
    '/p3': page('Quiet'),
    '/p4': status(500),
  });
  await on(0);
  const home = page('Home', { links: ['/p1', '/p5'] });
  Object.assign(site.routes, { '/': home, '/p3': status(410), '/p4': page('Back'), '/p5': page('New') });
  expect(await on(0.5)).toMatchObject({ asked: ['/p4', '/p5'], notDue: 3, indexed: 5, removed: 0, complete: true });
  expect(await on(1)).toMatchObject({ asked: ['/p1', '/p2', '/p3'], heldPaths: ['/', '/p2', '/p4', '/p5'] });
});

test('pages that are not due stand also where no memo could be made', async () => {
  const routes = {
    ...star(2),
    '/p1': app('App', `main.textContent = await (await fetch('/', { method: 'POST' })).text()`),
  };
  const { on } = await revisited(routes, { render: 'always' });
  const { held } = await on(0);
  expect(await on(0.5)).toMatchObject({ asked: [], notDue: 2, paths: { full: 1 }, held });
});

test('a page that has lost its links stays until it is due', async () => {
  const { site, on } = await revisited(star(2));
  await on(0);
  site.routes['/'] = page('Home', { links: ['/p1'] });
  for (const day of [0.25, 0.5]) {
    expect((await on(day)).targets[0]?.kept).toEqual([{ url: site.url('/p2'), reason: 'not due yet' }]);
  }
  expect(await on(1)).toMatchObject({ removed: 1, heldPaths: ['/', '/p1'] });
});

test('a page is not removed as a duplicate before it has been looked at', async () => {
  const { site, on } = await revisited({ '/': page('Home', { links: ['/p10'] }), '/p10': page('Moved') });
  await on(0);
  Object.assign(site.routes, {
    '/': page('Home', { links: ['/p10', '/p1'] }),
    '/p1': page('Moved'),
    '/p10': page('B'),
  });
  expect(await on(0.25)).toMatchObject({ asked: ['/p1'], removed: 0 });
  expect(await on(0.5)).toMatchObject({ asked: ['/p10'], heldPaths: ['/', '/p1', '/p10'] });
});

test('a site that has lost its links does not drain past the guard as its pages fall due', async () => {
  const { site, on } = await revisited({ ...star(12), '/': page('Home', { links: numbered(2) }) });
  await on(0);
  site.routes['/'] = page('Home', { links: numbered(12) });
  await on(0.5);
  site.routes['/'] = page('Home');
  expect(await on(1)).toMatchObject({ status: 'refused', removed: 0 });
  expect(await on(1, { forcePrune: true })).toMatchObject({ heldPaths: ['/'] });
});

test('a run whose seed fails is not saved by pages that are not due', async () => {
  const { site, on } = await revisited(star(2));
  const listing = sitemap(numbered(2).map((path) => site.url(path)));
  site.routes['/sitemap.xml'] = listing;
  await on(0);
  site.routes = { '/robots.txt': status(404), '/sitemap.xml': listing, '*': status(500) };
  expect(await on(0.5)).toMatchObject({ status: 'nothing-indexed', notDue: 0, heldPaths: ['/', '/p1', '/p2'] });
});

test('of the pages in a sitemap that is the seed, one is asked to see that the site is up', async () => {
  const { site, on } = await revisited({ '/p1': page('One'), '/p2': page('Two'), '/p3': page('Three') });
  site.routes['/list.xml'] = sitemap(numbered(3).map((path) => site.url(path)));
  const options = { seeds: [], sitemapSeeds: [site.url('/list.xml')] };
  await on(0, options);
  expect(await on(0.5, options)).toMatchObject({ asked: ['/p1'], notDue: 2, indexed: 3 });
});

test('a newer lastmod makes a page due', async () => {
  const { site, on } = await revisited(star(4));
  await on(0.25);
  site.routes['/sitemap.xml'] = xml(`<urlset>
    <url><loc>${site.url('/p1')}</loc><lastmod>2030-01-01T09:00:00+02:00</lastmod></url>
    <url><loc>${site.url('/p2')}</loc><lastmod>2030-01-01T07:00:00+02:00</lastmod></url>
    <url><lastmod>2030-01-01</lastmod><loc>${site.url('/p3')}</loc></url>
    <url><loc>${site.url('/p4')}</loc></url></urlset>`);
  expect((await on(0.5)).asked).toEqual(['/p1', '/p3']);
});

test('other reading options, and a run without the option, make all due; a dry run counts as no look', async () => {
  const { on } = await revisited(star(1));
  await on(0);
  expect((await on(1, { dryRun: true })).asked).toEqual(['/p1']);
  expect((await on(1)).asked).toEqual(['/p1']);
  expect((await on(1.1, { remove: ['p'] })).asked).toEqual(['/p1']);
  const plain = await on(1.2, { remove: ['p'], revisit: undefined });
  expect([plain.asked, plain.notDue]).toEqual([['/p1'], undefined]);
});
