import { expect, test } from 'vitest';
import { numbered, star, subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { css, type Handler, html, page, redirect, script, serve, sitemap, text } from '../support/site.ts';
import { acceptSockets, basic, locked, published } from './locks.ts';

const KEY = 'open-sesame-42';
const OPEN = { 'access-control-allow-origin': '*' };

test('a header and a password go to the site and a trusted origin, and on no hop to another', async () => {
  const other = await serve({ '/robots.txt': text(''), '/map.xml': sitemap([]), '*': script('', OPEN) });
  const otherSockets = acceptSockets(other, () => true);
  const passes = ({ headers }: { headers: Record<string, unknown> }): boolean =>
    headers['x-bypass'] === KEY && headers.authorization === basic('ann:pa55 w@rd');
  const api = await serve(locked({ '/data': text('fromapi', OPEN), '/hop': redirect(other.url('/api-hop')) }, passes));
  const { site, crawl, dataDir } = await subject({});
  const home = scripted(
    `say(await get('${api.url('/data')}'));
    await fetch('${api.url('/hop')}', { mode: 'no-cors' });
    await get('/hop');
    new Worker('/worker.js').onmessage = ({ data }) => say(data);
    new SharedWorker('/shared.js').port.onmessage = ({ data }) => say(data);
    for (const origin of [location.origin, '${other.origin}']) {
      const socket = new WebSocket(origin.replace('http', 'ws'));
      socket.onopen = () => socket.send('hello');
      socket.onmessage = ({ data }) => say(data + (origin === location.origin ? 'own' : ''));
    }
    main.insertAdjacentHTML('beforeend', '<a href="/away">Away</a>');`,
    `<script src="${other.url('/direct.js')}"></script><script src="/hop.js"></script>`,
  );
  site.routes = locked(
    {
      '/': home,
      '/robots.txt': redirect(other.url('/robots.txt')),
      '/sitemap.xml': redirect(other.url('/map.xml')),
      '/away': redirect(other.url('/page')),
      '/hop': redirect(other.url('/data-hop')),
      '/hop.js': redirect(other.url('/script-hop')),
      '/worker.js': script(`fetch('/hop').then(() => fetch('/one')).then((r) => r.text()).then(postMessage)`),
      '/shared.js': script(
        `onconnect = ({ ports }) => fetch('/two').then((r) => r.text()).then((t) => ports[0].postMessage(t))`,
      ),
      '/one': text('fromworker'),
      '/two': text('fromshared'),
    },
    passes,
  );
  acceptSockets(site, ({ headers }) => headers.authorization === basic('ann:pa55 w@rd'));

  const result = await crawl({
    render: 'auto',
    headers: { 'X-Bypass': KEY },
    basicAuth: 'ann:pa55 w@rd',
    trustOrigins: [api.origin],
  });

  const documents = await published(dataDir, result);
  for (const word of ['fromapi', 'fromworker', 'fromshared', 'fromsocketown']) expect(documents).toContain(word);
  expect(other.requests.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['/robots.txt', '/direct.js', '/script-hop', '/data-hop', '/api-hop']),
  );
  expect(otherSockets.handshakes.length).toBeGreaterThan(0);
  for (const { headers } of [...other.requests, ...otherSockets.handshakes]) {
    expect([headers['x-bypass'], headers.authorization]).toEqual([undefined, undefined]);
  }
});

test('shortcuts and revalidation carry the credentials to the site alone, and the cache stays on', async () => {
  const other = await serve({ '*': css('p { color: gray }', { etag: '"1"' }) });
  const head = '<link rel="stylesheet" href="/moved.css"><script src="/app.js"></script>';
  const pages = Object.fromEntries(numbered(20).map((path) => [path, page(`Page ${path}`, { head })]));
  const assets = {
    '/moved.css': redirect(other.url('/site.css')),
    '/app.js': script('', { 'cache-control': 'max-age=600', etag: '"1"' }),
  };
  const { site, crawl } = await subject(
    locked({ ...star(20), ...pages, ...assets }, ({ headers }) => headers['x-bypass'] === KEY),
    { render: 'auto', headers: { 'X-Bypass': KEY }, concurrency: 1 },
  );

  const first = await crawl();
  const byBrowser = site.requests.filter(({ path, headers }) => path === '/app.js' && headers['sec-fetch-dest']);
  const second = await crawl();

  expect([first.indexed, second.indexed]).toEqual([21, 21]);
  expect(first.paths.plain).toBeGreaterThan(0);
  expect(first.paths.full).toBeGreaterThan(2);
  expect(byBrowser).toHaveLength(1);
  expect(second.paths.revalidated).toBe(21);
  expect(other.requests.length).toBeGreaterThan(0);
  expect(JSON.stringify(other.requests)).not.toContain(KEY);
});

test.for(['always', 'never'] as const)(
  'a Cookie header joins the cookies that the site sets (render %s)',
  async (render) => {
    const other = await serve({ '*': script('') });
    const head = `<script src="${other.url('/direct.js')}"></script><script src="/hop.js"></script>`;
    const both: Handler = ({ headers }) => page(headers.cookie?.includes('theme=dark') ? 'Both' : 'One', { head });
    const routes = {
      '/': html(page('Home', { links: ['/a'], head }), { 'set-cookie': 'seen=1' }),
      '/a': (_req, res) => res.writeHead(302, { location: '/b', 'set-cookie': 'theme=dark' }).end(),
      '/b': both,
      '/hop.js': redirect(other.url('/hopped.js')),
    } satisfies Record<string, Handler>;
    const { crawl, dataDir } = await subject(locked(routes, ({ headers }) => headers.cookie?.includes(`sid=${KEY}`)));

    const result = await crawl({ render, headers: { Cookie: `sid=${KEY}` } });

    expect(result.heldPaths).toEqual(['/', '/b']);
    expect(await published(dataDir, result)).toContain('Both');
    expect(other.hits('/hopped.js') > 0).toBe(render === 'always');
    expect(JSON.stringify(other.requests)).not.toContain(KEY);
  },
);

test('credentials in a seed count for its origin, and those in a link for none', async () => {
  const second = await serve({ '/': page('Second'), '/a': page('A') });
  const { site, crawl } = await subject({});
  const withUser = (url: string, user: string): string => url.replace('//', `//${user}@`);
  site.routes = locked(
    { '/': page('Home', { links: [withUser(second.url('/a'), 'bob:linked-pw1')] }) },
    ({ headers }) => headers.authorization === basic('ann:p@ss:1'),
  );

  const result = await crawl({ seeds: [withUser(site.origin, 'ann:p%40ss:1'), second.origin] });

  expect(result.indexed).toBe(3);
  expect(second.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  expect(JSON.stringify(result)).not.toMatch(/linked-pw1|ann:/);
});

test('a seed that moves to its www form takes its credentials along', async () => {
  const { site, crawl } = await subject({});
  const [bare, www] = ['site', 'www.site'].map((name) => site.origin.replace('127.0.0.1', `${name}.localhost`));
  const routes = locked(
    { ...star(1), '/robots.txt': text('User-agent: *\nDisallow: /p1') },
    ({ headers }) => headers['x-bypass'] === KEY,
  );
  site.routes = {
    '*': ({ headers, url = '' }) =>
      headers.host?.startsWith('www.') ? (routes[url] ?? routes['*']) : redirect(www + url, 301),
  };

  const result = await crawl({ seeds: [bare!], render: 'always', headers: { 'X-Bypass': KEY } });

  expect(result.indexed).toBe(1);
  expect(result.skipped).toContainEqual(expect.objectContaining({ url: `${www}/p1`, rule: 'robots' }));
  expect(result.notices).toContain(`${bare} has moved to ${www}, which gets its credentials too.`);
});
