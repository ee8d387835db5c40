import { expect, test } from 'vitest';
import { html, json, page, send, serve, sitemap, status } from '../support/site.ts';
import { rulesByPath, subject } from './harness.ts';

const robots = (content: string): string => `<meta name="robots" content="${content}">`;

test('noindex and nofollow hold by tag, header and link, unless robots are ignored', async () => {
  const { crawl } = await subject({
    '/': page('Home', { links: ['/tag', '/header', '/other'], body: '<a rel="ugc NoFollow" href="/p1">Spam</a>' }),
    '/tag': page('Tag', { links: ['/p2'], head: robots('none') }),
    '/header': html(page('Header', { links: ['/p3'] }), { 'x-robots-tag': 'render-crawl: nofollow' }),
    '/other': html(page('Other'), { 'x-robots-tag': 'otherbot: noindex' }),
    ...Object.fromEntries(['/p1', '/p2', '/p3'].map((path) => [path, page(path)])),
  });
  expect((await crawl()).heldPaths).toEqual(['/', '/header', '/other']);
  expect((await crawl({ ignoreRobots: true })).heldPaths).toHaveLength(7);
});

test('pages that read alike are one document, and a canonical chooses only among those', async () => {
  const canonical = '<link rel="canonical" href="/guide/long">';
  const routes = {
    '/g': page('Guide', { head: canonical }),
    '/guide/long': page('Guide'),
    '/different': page('Another guide', { head: canonical }),
    '/b/index.html': page('Twin'),
    '/b': page('Twin'),
    '/a': page('Twin'),
    '/v2': page('Twin', { head: '<meta name="docsearch:version" content="2">' }),
  };
  const { crawl } = await subject({ ...routes, '/': page('Home', { links: Object.keys(routes) }) });
  expect((await crawl()).heldPaths).toEqual(['/', '/a', '/different', '/guide/long', '/v2']);
});

test('what is no page is skipped, not failed, and does not hold back pruning', async () => {
  const routes = {
    '/data': json({}),
    '/empty': status(204),
    '/export': send(200, 'text/html', page('Export'), { 'content-disposition': 'attachment' }),
  };
  const links = Object.keys(routes);
  const { site, crawl } = await subject({ ...routes, '/': page('Home', { links: [...links, '/a'] }), '/a': page('A') });
  const { skipped, failures } = await crawl();
  expect(failures).toEqual([]);
  expect(rulesByPath(skipped)).toEqual({
    '/data': 'not-html',
    '/empty': 'no-text',
    '/export': 'not-html',
  });
  site.routes['/'] = page('Home', { links });
  expect((await crawl()).heldPaths).toEqual(['/']);
});

test('sitemap entries on another origin are named, and crawled here once it is mapped', async () => {
  const production = await serve({});
  const { site, crawl } = await subject({
    '/': page('Home'),
    '/a': page('A'),
    '/sitemap.xml': sitemap([production.url('/a')]),
  });
  expect((await crawl()).notices.join()).toContain(`--map-origin ${production.origin}=${site.origin}`);
  expect((await crawl({ mapOrigins: { [production.origin]: site.origin } })).heldPaths).toEqual(['/', '/a']);
  expect(production.requests).toEqual([]);
});
