import { expect, test } from 'vitest';
import { sanitizeUrl } from '../../src/url/sanitize.ts';
import { page, redirect, serve, sitemap, status } from '../support/site.ts';
import { pageRequests, star, subject } from './harness.ts';

test('pages in a row that find nothing new stop the crawl, which then prunes nothing', async () => {
  const routes = { ...star(8), '/p3': page('Three', { links: ['/new'] }), '/new': page('New') };
  const { site, crawl } = await subject(routes, { concurrency: 1 });
  await crawl();
  const result = await crawl({ maxEmptyEvaluations: 3 });
  expect(pageRequests(site).slice(8)).toEqual(['/p1', '/p2', '/p3', '/p4', '/p5']);
  expect(site.hits('/new')).toBe(2);
  expect(result).toMatchObject({
    removed: 0,
    incompleteBecause: ['maxEmptyEvaluations 3 stopped it with 3 URLs left'],
  });
  expect(result.heldPaths).toHaveLength(10);
});

test('of two caps, the one that was met first is reported', async () => {
  const { crawl } = await subject({ ...star(4), '/p1': status(500) }, { concurrency: 1 });
  const { incompleteBecause } = await crawl({ maxPages: 2, maxFailures: 1 });
  expect(incompleteBecause).toEqual(['maxPages 2 stopped it with 3 URLs left']);
});

test('a budget ends one host and lets the others go on, counts across a resume, and prunes nothing', async () => {
  const small = await serve({ ...star(1), '/p1': page('One', { links: ['/p2'] }), '/p2': page('Two') });
  const { site, crawl } = await subject(star(6));
  const options = { seeds: [site.origin, small.origin], maxDepth: 5 };
  await crawl(options);

  const result = await crawl({ ...options, budget: 3 });
  expect(result).toMatchObject({ indexed: 6, removed: 0, complete: false });
  expect(result.incompleteBecause).toEqual([`budget 3 stopped it on ${site.origin} with 4 URLs left`]);
  expect(await crawl({ ...options, budget: 4, resume: true })).toMatchObject({ indexed: 7 });
});

test("a sitemap's pages are the seeds, and open no gate for where they redirect", async () => {
  const { site, crawl } = await subject({
    ...star(3),
    '/p1': page('One', { links: ['/p3'] }),
    '/old': redirect('/p2'),
  });
  site.routes['/maps/docs.xml'] = sitemap([site.url('/p1?ref=map'), site.url('/old')]);
  const options = {
    seeds: [],
    sitemapSeeds: [site.url('/maps/docs.xml')],
    exclude: ['/p2'],
    sanitize: { stripQuery: true },
  };
  expect((await crawl({ ...options, maxDepth: 0 })).heldPaths).toEqual(['/p1']);
  expect((await crawl(options)).heldPaths).toEqual(['/p1', '/p3']);
  expect([site.hits('/'), site.hits('/p2')]).toEqual([0, 0]);

  site.routes['/maps/docs.xml'] = sitemap([]);
  expect((await crawl(options)).problem).toContain('lists no page');
  site.routes['/maps/docs.xml'] = status(404);
  expect(await crawl(options)).toMatchObject({
    problem: expect.stringContaining('HTTP 404'),
    heldPaths: ['/p1', '/p3'],
  });
});

test('links are sanitized before they are requested, and redirects are not', async () => {
  const { site, crawl } = await subject({
    '/': page('Home', { links: ['/a?ref=1', '/a?ref=2', '/b'] }),
    '/a': page('A'),
    '/b': redirect('/b?ref=3'),
    '/b?ref=3': page('B'),
  });
  expect((await crawl({ sanitize: { stripParams: ['ref'] } })).heldPaths).toEqual(['/', '/a', '/b?ref=3']);
  expect([site.hits('/a'), site.hits('/a?ref=1')]).toEqual([1, 0]);
});

test.for<[object, string, string]>([
  [{ stripQuery: true }, '/a?x=1#/b?y=2', '/a#/b?y=2'],
  [{ stripFragment: true }, '/a?x=%7e#/b', '/a?x=%7e'],
  [{ stripParams: ['f[a]', 'sort*'] }, '/a?f%5Ba%5D=1&q=a+b&sort_by=x&resort', '/a?q=a+b&resort'],
])('sanitizing with %j', ([rules, url, expected]) => {
  const none = { stripFragment: false, stripQuery: false, stripParams: [] };
  expect(sanitizeUrl(`https://a.com${url}`, { ...none, ...rules })).toBe(`https://a.com${expected}`);
});

test('progress counts the pages that are under way as still to come', async () => {
  const totals: number[] = [];
  const { crawl } = await subject(star(5), { concurrency: 5 });
  await crawl({
    onEvent: (event) => event.type === 'page' && totals.push(event.progress.done + event.progress.queued),
  });
  expect(totals).toEqual([6, 6, 6, 6, 6, 6]);
});
