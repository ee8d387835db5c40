import { expect, it } from 'vitest';
import { readSitemaps, type SitemapContext, type SitemapFinding } from '../../src/discover/read-sitemaps.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { type Route, redirect, type Site, serve, sitemap, status, text, xml } from '../support/site.ts';
import { discoverContext } from './context.ts';

const DECLARED = { url: '/map', guessed: false };
const GUESSED = { url: '/map', guessed: true };

function index(...urls: string[]): Route {
  return xml(`<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`);
}

function start(site: Site, sources = [DECLARED], overrides?: Partial<SitemapContext>): ReturnType<typeof readSitemaps> {
  const absolute = sources.map((source) => ({ ...source, url: site.url(source.url) }));
  return readSitemaps(absolute, { ...discoverContext(), origins: [site.origin], mapOrigins: {}, ...overrides });
}

async function read(...args: Parameters<typeof start>): Promise<SitemapFinding[]> {
  const findings: SitemapFinding[] = [];
  for await (const { source: _source, ...finding } of start(...args))
    if (finding.kind !== 'read') findings.push(finding);
  return findings;
}

it('reads each sitemap of a circular index once, pacing every request', async () => {
  const site = await serve({ '/map': index('/map', '/in/a', '/in/a'), '/in/a': sitemap(['one', 'not a url', '']) });
  const paced: string[] = [];
  const findings = await read(site, [DECLARED], { beforeRequest: async (url) => void paced.push(url) });
  expect(findings).toEqual([{ kind: 'page', url: site.url('/in/one'), sitemap: site.url('/in/a') }]);
  expect(paced).toEqual([site.url('/map'), site.url('/in/a')]);
});

it('stops at the limit on nesting', async () => {
  const site = await serve({ '*': (req) => index(`${req.url}/next`) });
  expect(await read(site)).toMatchObject([{ kind: 'unreadable', reason: expect.stringContaining('nested') }]);
  expect(site.requests).toHaveLength(LIMITS.sitemapNesting + 1);
});

it('reports other origins without requesting them, and follows them once they are mapped', async () => {
  const production = await serve({});
  const site = await serve({
    '/map': index(production.url('/pages'), '/moved'),
    '/moved': redirect(production.url('/more')),
    '/pages': sitemap([production.url('/a')]),
    '/more': sitemap([production.url('/b')]),
  });
  expect(await read(site)).toEqual([
    { kind: 'foreign', url: production.url('/pages'), isSitemap: true },
    { kind: 'foreign', url: production.url('/more'), isSitemap: true },
    { kind: 'unreadable', sitemap: site.url('/moved'), reason: `redirects to ${production.origin}` },
  ]);
  const mapped = await read(site, [DECLARED], { mapOrigins: { [production.origin]: site.origin } });
  expect(mapped).toMatchObject([{ url: site.url('/a') }, { url: site.url('/b') }]);
  expect(production.requests).toEqual([]);
});

it.each<[string, Route]>([
  ['HTTP 404', status(404)],
  ['not a sitemap', '<!doctype html><div id="root"></div>'],
  ['not a sitemap', text('OK')],
  ['too many redirects', redirect('/map')],
])('minds "%s" only of a declared sitemap', async (reason, route) => {
  const site = await serve({ '/map': route });
  expect(await read(site, [GUESSED])).toEqual([]);
  expect(await read(site, [GUESSED, DECLARED])).toEqual([{ kind: 'unreadable', sitemap: site.url('/map'), reason }]);
});

it('drops a guess that redirects away or to a sitemap already read', async () => {
  const other = await serve({});
  const site = await serve({ '/map': sitemap(['/a']), '/alias': redirect('/map'), '/away': redirect(other.url()) });
  const guesses = ['/alias', '/away'].map((url) => ({ url, guessed: true }));
  expect(await read(site, [...guesses, DECLARED])).toMatchObject([{ url: site.url('/a') }]);
});

it('reports even a guess when the server fails, after retrying', async () => {
  const site = await serve({ '/map': status(503) });
  expect(await read(site, [GUESSED])).toMatchObject([{ kind: 'unreadable', reason: 'HTTP 503' }]);
  expect(site.hits('/map')).toBe(2);
});

it('yields pages while the body is still arriving, and reports its loss', async () => {
  const site = await serve({ '/map': (_req, res) => res.write('<urlset><url><loc>/a</loc></url>') });
  const findings = start(site, [GUESSED]);
  expect((await findings.next()).value).toMatchObject({ kind: 'page', url: site.url('/a') });
  await site.stop();
  expect((await findings.next()).value).toMatchObject({ kind: 'unreadable', reason: 'connection closed early' });
});

it('throws when it is aborted', async () => {
  const stop = new AbortController();
  const site = await serve({ '/map': () => stop.abort(new Error('stop')) });
  await expect(read(site, [DECLARED], { signal: stop.signal })).rejects.toThrow('stop');
});

it('finds each translation that entries name once, unless it is told to skip them', async () => {
  const link = '<x:link rel="alternate" hreflang="de" href="/de"/>';
  const site = await serve({
    '/map': xml(`<urlset><url>${link}<loc>/a</loc></url><url><loc>/b</loc>${link}</url></urlset>`),
  });
  const pages = (...paths: string[]) => paths.map((path) => ({ kind: 'page', url: site.url(path) }));
  expect(await read(site)).toMatchObject(pages('/de', '/a', '/b'));
  expect(await read(site, [DECLARED], { skipsAlternates: true })).toMatchObject(pages('/a', '/b'));
});
