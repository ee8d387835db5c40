import { expect, test } from 'vitest';
import { after, hang, page, type Routes, redirect, sitemap, status } from '../support/site.ts';
import { numbered, pageRequests, star, subject } from './harness.ts';

test('--max-pages is exact under concurrency', async () => {
  const { site, crawl } = await subject(star(40));
  expect(await crawl({ maxPages: 9, concurrency: 16 })).toMatchObject({ indexed: 9, complete: false });
  expect(pageRequests(site).sort()).toEqual(numbered(8));
});

test('a redirect and its destination count as one page', async () => {
  const moves = numbered(9).map((path) => [path, redirect(`/new${path}`)]);
  const routes: Routes = { ...star(9), ...Object.fromEntries(moves), '*': ({ url }) => page(`At ${url}`) };
  const { site, crawl } = await subject({ ...routes, '/render-crawl-no-such-page': status(404) });
  const { heldPaths } = await crawl({ maxPages: 4, concurrency: 8 });
  expect(heldPaths).toEqual(['/', '/new/p1', '/new/p2', '/new/p3']);
  expect(site.hits('/new/p1')).toBe(1);
});

test('a cap that the site just fits leaves the crawl complete', async () => {
  const { crawl } = await subject(star(3));
  expect(await crawl({ maxPages: 4, maxDepth: 1 })).toMatchObject({ indexed: 4, complete: true });
});

test('--max-depth goes by the shortest way, whichever page answers first, and a redirect adds none', async () => {
  const { site, crawl } = await subject({
    '/': page('Home', { links: ['/slow', '/quick'] }),
    '/quick': page('Quick', { links: ['/detour'] }),
    '/detour': page('Detour', { links: ['/two'] }),
    '/moved': page('Slow', { links: ['/two'] }),
    '/two': page('Two', { links: ['/three'] }),
    '/three': page('Three', { links: ['/four'] }),
  });
  site.routes['/slow'] = after(
    site.requested(({ path }) => path === '/quick'),
    redirect('/moved'),
  );
  const { heldPaths } = await crawl({ maxDepth: 3, concurrency: 4 });
  expect(heldPaths).toEqual(['/', '/detour', '/moved', '/quick', '/three', '/two']);
  expect(site.hits('/four')).toBe(0);
});

test('sitemap entries are at depth 1', async () => {
  const { site, crawl } = await subject({ '/': page('Home'), '/listed': page('Listed', { links: ['/below'] }) });
  site.routes['/sitemap.xml'] = sitemap([site.url('/listed')]);
  expect((await crawl({ maxDepth: 0 })).heldPaths).toEqual(['/']);
  expect((await crawl({ maxDepth: 1 })).heldPaths).toEqual(['/', '/listed']);
});

test('--max-failures is exact under concurrency, and nothing is pruned', async () => {
  const { site, crawl } = await subject(star(30));
  await crawl();
  site.routes = { '/': page('Home', { links: numbered(29) }), '*': status(500), '/robots.txt': status(404) };
  const result = await crawl({ maxFailures: 3, concurrency: 12 });
  expect(result.failures).toHaveLength(3);
  expect(result.incompleteBecause[0]).toContain('maxFailures 3');
  expect(result.heldPaths).toHaveLength(31);
});

test('--max-time gives up open pages, publishes the rest, and can be resumed', async () => {
  const { site, crawl } = await subject({ ...star(2), '/p2': hang() });
  const result = await crawl({ maxTime: '2s', timeout: '1h' });
  expect(result).toMatchObject({ status: 'published', complete: false, failures: [], heldPaths: ['/', '/p1'] });
  site.routes = star(2);
  expect(await crawl({ resume: true })).toMatchObject({ indexed: 3, complete: true });
  expect(site.hits('/p1')).toBe(1);
});

test.for(['/robots.txt', '/sitemap.xml'])('--max-time also ends the wait for %s', async (path) => {
  const { crawl } = await subject({ ...star(1), [path]: hang() });
  const { incompleteBecause } = await crawl({ maxTime: '500ms', timeout: '1h' });
  expect(incompleteBecause.join()).toContain('maxTime');
});
