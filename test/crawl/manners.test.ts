import { request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { serveTls } from '../net/client.ts';
import {
  after,
  app,
  delayed,
  type Handler,
  hang,
  hangUp,
  inTurn,
  page,
  redirect,
  type Site,
  serve,
  status,
  text,
} from '../support/site.ts';
import { pageRequests, rulesByPath, star, subject } from './harness.ts';

const RENDERS = ['never', 'always'] as const;

test('origins take turns', async () => {
  const [other, { site, crawl }] = [await serve(star(4)), await subject(star(4))];
  await crawl({ seeds: [site.origin, other.origin], concurrency: 1 });
  const order = [site, other]
    .flatMap(({ requests }, index) => requests.map(({ path, atMs }) => ({ path, atMs, index })))
    .filter(({ path }) => path.startsWith('/p'))
    .sort((a, b) => a.atMs - b.atMs);
  expect(order.map(({ index }) => index).join('')).toMatch(/^(?:(?:01){4}|(?:10){4})$/);
});

test('an origin that does not answer leaves room for another', async () => {
  const quick = await serve(star(12));
  const quickIsDone = quick.requested(({ path }) => path === '/p12');
  const { site, crawl } = await subject({
    '/': star(12)['/'] ?? '',
    '/robots.txt': status(404),
    '/sitemap.xml': status(404),
    '*': after(quickIsDone, status(404)),
  });
  const result = await crawl({ seeds: [site.origin, quick.origin], concurrency: 4, timeout: '20s' });
  expect(result).toMatchObject({ indexed: 14, failures: [] });
});

test('an origin whose robots.txt fails is left as it was, and the other is crawled', async () => {
  const [other, { site, crawl }] = [await serve(star(1)), await subject({ '/': page('Alone') })];
  const seeds = [site.origin, other.origin];
  await crawl({ seeds });
  other.routes['/robots.txt'] = status(503);
  expect(await crawl({ seeds })).toMatchObject({ status: 'published', indexed: 1, removed: 0, complete: false });
  expect(other.hits('/')).toBe(1);
});

test('a page that timed out is tried again when the others are done', async () => {
  const { site, crawl } = await subject({
    ...star(3),
    '/p1': inTurn(hang(), page('One')),
    // It outlasts the back-off.
    '/p2': delayed(500, page('Two')),
  });
  expect(await crawl({ concurrency: 1, timeout: '3s', maxRetries: 1 })).toMatchObject({ indexed: 4, failures: [] });
  expect(pageRequests(site)).toEqual(['/p1', '/p2', '/p3', '/p1']);
});

test('passing faults are retried, and lasting ones only so often', async () => {
  const { site, crawl } = await subject({
    ...star(5),
    '/p1': inTurn(status(503), page('One')),
    '/p2': inTurn(hangUp(), page('Two')),
    '/p3': inTurn(status(429), status(429), page('Three')),
    '/p4': status(500),
    '/p5': status(403),
  });
  const { failures } = await crawl({ maxRetries: 1 });
  expect(rulesByPath(failures)).toEqual({ '/p4': 'status', '/p5': 'status' });
  expect([site.hits('/p4'), site.hits('/p5')]).toEqual([2, 1]);
});

test('Retry-After holds back every page of the origin', async () => {
  const { site, crawl } = await subject({
    ...star(2),
    '/p1': inTurn(status(429, { 'retry-after': '1' }), page('One')),
  });
  expect((await crawl({ maxRetries: 1, concurrency: 1 })).indexed).toBe(3);
  const [refused = 0, next = 0] = site.requests.filter(({ path }) => path.startsWith('/p')).map(({ atMs }) => atMs);
  expect(next - refused).toBeGreaterThanOrEqual(990);
});

test('a page that asks for a longer wait than the limit is not tried again', async () => {
  const { site, crawl } = await subject({ ...star(1), '/p1': status(503, { 'retry-after': '86400' }) });
  const { failures, notices } = await crawl({ maxRetries: 2 });
  expect(rulesByPath(failures)).toEqual({ '/p1': 'status' });
  expect(notices.join()).toContain('asks for a pause');
  expect(pageRequests(site)).toEqual(['/p1']);
});

test.for(['/', '/robots.txt'])('a site that says at %s to come back tomorrow is asked no more', async (path) => {
  const { site, crawl } = await subject({ [path]: status(503, { 'retry-after': '86400' }) });
  expect((await crawl({ maxRetries: 2 })).problem).toContain('503');
  expect([site.hits(path), site.requests.at(-1)?.path]).toEqual([1, path]);
});

describe.for(RENDERS)('with --render %s', (render) => {
  test('every request goes through the proxy, with its credentials and an honest user agent', async () => {
    const { site, crawl } = await subject({ ...star(1), '/p1': redirect('/new'), '/new': page('New') });
    const proxy = await serveProxy(site);
    const result = await crawl({ render, proxy: proxy.origin.replace('//', '//me:s%40cret@') });
    expect(result.heldPaths).toEqual(['/', '/new']);
    for (const { headers } of site.requests) {
      expect(headers).toMatchObject({ via: 'proxy', 'user-agent': expect.stringContaining('render-crawl/') });
    }
    expect(JSON.stringify(result)).not.toMatch(/s(@|%40)cret/);
  });

  test('a seed that moves to its www form takes the scope along', async () => {
    const { site, crawl } = await subject({}, { render });
    const [bare, www] = ['site.localhost', 'www.site.localhost'].map((name) => site.origin.replace('127.0.0.1', name));
    const routes = {
      '/docs/': page('Docs', { links: ['/docs/a', `${bare}/docs/b`, '/shop'] }),
      '/docs/a': page('A'),
      '/docs/b': page('B'),
    };
    site.routes['*'] = ({ headers, url = '' }) =>
      headers.host?.startsWith('www.') ? (routes[url as '/docs/'] ?? status(404)) : redirect(`${www}${url}`, 301);
    const seeds = [`${bare}/docs/`];
    const added = ['/docs/', '/docs/a', '/docs/b'];
    expect((await crawl({ seeds })).targets[0]?.added.sort()).toEqual(added.map((path) => www + path));
    expect(site.hits('/shop')).toBe(0);
    expect((await crawl({ seeds, render: 'never', publicUrl: 'https://docs.example' })).heldPaths).toEqual(added);
  });

  test('a seed that moves to https is crawled there, through a tunnel', async () => {
    const { port } = new URL(await serveTls(page('Secure')));
    const { site: proxy, crawl } = await subject({
      '*': ({ url = '' }) => redirect(url.replace('http', 'https'), 301),
    });
    proxy.server.on('connect', (_req, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(port), '127.0.0.1'), socket, () => {});
    });
    const result = await crawl({ seeds: ['http://site.localhost/'], proxy: proxy.origin, insecure: true, render });
    expect(result).toMatchObject({ complete: true, targets: [{ added: ['https://site.localhost/'] }] });
  });

  test('every hop is gated before it is requested', async () => {
    const other = await serve({ '*': page('Elsewhere') });
    const ways: Record<string, (to: string) => Handler | string> = {
      http: (to) => redirect(to),
      tag: (to) => page('Moved', { head: `<meta http-equiv="refresh" content="0; url=${to}">` }),
      header: (to) => status(200, { refresh: `0; url=${to}` }),
      ...(render === 'always' && { script: (to) => app('Moving', `location.replace('${to}')`) }),
    };
    const barred = ['/private', '/skip', '/a/b/a/b/a/b/a/b', other.url()];
    const doors = Object.entries(ways).flatMap(([name, way]) =>
      [...barred, `/open-${name}`].map((to, index) => [`/${name}${index}`, way(to)] as const),
    );
    const opened = Object.keys(ways).map((name) => `/open-${name}`);
    const { site, crawl } = await subject({
      '/robots.txt': text('User-agent: *\nDisallow: /private'),
      '/': page('Home', { links: [...doors.map(([path]) => path), '/far'] }),
      '/far': redirect('/http0'),
      ...Object.fromEntries([...doors, ...opened.map((path) => [path, page(path)])]),
    });
    expect(await crawl({ render, exclude: ['/skip'] })).toMatchObject({
      heldPaths: ['/', ...opened].sort(),
      failures: [],
    });
    expect([...site.requests.filter(({ path }) => barred.includes(path)), ...other.requests]).toEqual([]);
  });
});

/** Passes on requests for this site only, and only with the right password. */
function serveProxy(site: Site): Promise<Site> {
  return serve({
    '*': ({ url = '', headers }, res) => {
      const isKnown = headers['proxy-authorization'] === `Basic ${btoa('me:s@cret')}`;
      if (!isKnown) return status(407, { 'proxy-authenticate': 'Basic realm="proxy"' });
      if (!url.startsWith(site.url())) return status(502);
      return request(url, { headers: { ...headers, via: 'proxy' } }, (answer) => {
        answer.pipe(res.writeHead(answer.statusCode ?? 502, answer.headers));
      })
        .on('error', () => res.destroy())
        .end();
    },
  });
}
