import { createHash } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { subject } from '../crawl/harness.ts';
import {
  app,
  type Handler,
  html,
  page,
  type Routes,
  redirect,
  script,
  send,
  serve,
  status,
  text,
} from '../support/site.ts';

/** Answers with an ETag, and with 304 to a request that has it. */
function tagged(type: string, body: string): Handler {
  const etag = `"${createHash('sha1').update(body).digest('hex')}"`;
  return (req, res) =>
    req.headers['if-none-match'] === etag ? res.writeHead(304).end() : send(200, type, body, { etag });
}

const showing = (url: string, init = '{}') =>
  app(url, `main.textContent = await (await fetch('${url}', ${init})).text()`);

const routes = (): Routes => ({
  '/': tagged('text/html', page('Home', { links: ['/tagged', '/hashed', '/scripted', '/posted'] })),
  '/tagged': tagged('text/html', showing('/data/tagged')),
  '/data/tagged': tagged('text/plain', 'First words'),
  '/hashed': showing('/data/hashed'),
  '/data/hashed': text('Other words'),
  '/scripted': app('Scripted', "main.textContent = (await import('/chunk.js')).default"),
  '/chunk.js': script("export default 'Words from a script'"),
  '/posted': showing('/data/posted', "{ method: 'POST' }"),
  '/data/posted': text('Posted words'),
});

test('unchanged pages are not rendered again, unless they depend on a POST', async () => {
  const { crawl } = await subject(routes(), { render: 'auto' });
  const first = await crawl();
  for (const again of [await crawl(), await crawl()]) {
    expect(again.paths).toMatchObject({ revalidated: 4, full: 1 });
    expect(again.held).toEqual(first.held);
  }
});

test('a page is rendered again when its data or a script has changed behind the same HTML', async () => {
  const { site, crawl } = await subject(routes(), { render: 'auto' });
  await crawl();
  site.routes['/data/tagged'] = tagged('text/plain', 'Second words');
  site.routes['/data/hashed'] = text('New words');
  site.routes['/chunk.js'] = script("export default 'Words from a new script'");
  const { paths, targets } = await crawl();
  expect(paths).toMatchObject({ revalidated: 1, full: 4 });
  expect(targets[0]?.changed.sort()).toEqual(['/hashed', '/scripted', '/tagged'].map(site.url));
});

test('a page behind a redirect is revalidated, until it changes or the redirect leads elsewhere', async () => {
  const { site, crawl } = await subject(
    {
      '/': page('Home', { links: ['/a'] }),
      '/a': redirect('/a/', 301),
      '/a/': showing('/data'),
      '/data': text('Old words'),
      '/b/': page('B'),
    },
    { render: 'auto' },
  );
  const first = await crawl();
  for (const again of [await crawl(), await crawl()]) {
    expect(again.paths).toMatchObject({ revalidated: 2, full: 0 });
    expect(again.held).toEqual(first.held);
  }

  site.routes['/data'] = text('Old words and new');
  expect((await crawl()).targets[0]?.changed).toEqual([site.url('/a/')]);
  site.routes['/a'] = redirect('/b/', 301);
  expect((await crawl()).heldPaths).toContain('/b/');
  site.routes['/a'] = page('B');
  expect((await crawl()).heldPaths).toContain('/a');
});

test('a POST that a third party has refused does not keep a page from being revalidated', async () => {
  const other = await serve({ '*': status(403) });
  const home = app(
    'Home',
    `main.textContent = 'Words'; await fetch('${other.url()}', { method: 'POST' }).catch(() => {})`,
  );
  const { crawl } = await subject({ '/': home }, { render: 'auto' });
  await crawl();
  expect((await crawl()).paths.revalidated).toBe(1);
});

test('a header that adds noindex to the same HTML is heeded', async () => {
  const { site, crawl } = await subject({ '/': page('Home', { links: ['/a'] }), '/a': page('A') });
  await crawl();
  site.routes['/a'] = html(page('A'), { 'x-robots-tag': 'noindex' });
  expect((await crawl()).heldPaths).toEqual(['/']);
});

test('other options, other credentials and age each end what was stored', async () => {
  const { crawl } = await subject({ '/': page('Home') });
  const revalidated = async (options = {}) => (await crawl(options)).paths.revalidated;
  await crawl();
  expect(await revalidated()).toBe(1);
  expect(await revalidated({ remove: ['h1'] })).toBe(0);
  await crawl({ basicAuth: 'ann:one', publishPrivate: true });
  expect([await revalidated({ basicAuth: 'ann:one' }), await revalidated({ basicAuth: 'ann:two' })]).toEqual([1, 0]);

  await crawl();
  vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await revalidated()).toBe(0);
});

test('a seed that sets a cookie runs again, so that changed pages still get it', async () => {
  const greeting =
    (word: string): Handler =>
    (req) =>
      page('Greeting', { body: `${word} ${req.headers.cookie}` });
  const home = html(page('Home', { links: ['/greeting'] }), { 'set-cookie': 'region=north' });
  const { site, crawl } = await subject({ '/': home, '/greeting': greeting('Hello') }, { render: 'auto' });
  await crawl();
  expect((await crawl()).paths).toMatchObject({ full: 1, revalidated: 1 });
  expect(site.requests.filter(({ path }) => path === '/greeting').map(({ headers }) => headers.cookie)).toEqual([
    'region=north',
    'region=north',
  ]);
});

test('a page is rendered again when the seed leaves something else in storage', async () => {
  const home = (unit: string) =>
    page('Home', { links: ['/a'], body: `<script>localStorage.unit = '${unit}'</script>` });
  const routes = { '/': home('miles'), '/a': app('A', "main.textContent = 'Measured in ' + localStorage.unit") };
  const { site, crawl } = await subject(routes, { render: 'auto' });
  await crawl();
  site.routes['/'] = home('km');
  expect((await crawl()).targets[0]?.changed).toEqual([site.url('/a')]);
});

test('a Refresh header on a 304 is heeded', async () => {
  const { site, crawl } = await subject({ '/': page('Home', { links: ['/a'] }), '/a': tagged('text/html', page('A')) });
  await crawl();
  const refresh = { refresh: '0; url=/' };
  site.routes['/a'] = (req, res) =>
    req.headers['if-none-match'] ? res.writeHead(304, refresh).end() : html(page('A'), refresh);
  expect((await crawl()).skipped).toMatchObject([{ url: site.url('/a'), rule: 'redirect' }]);
});

test('a dead link takes one plain request for as long as its status stays', async () => {
  const { site, crawl } = await subject(
    { '/': page('Home', { links: ['/dead', '/moved'] }), '/moved': redirect('/gone', 301), '/gone': status(410) },
    { render: 'auto' },
  );
  const first = await crawl();
  for (const again of [await crawl(), await crawl()]) {
    expect(again.paths).toMatchObject({ revalidated: 3, full: 0 });
    expect([again.gone, again.skipped]).toEqual([first.gone, first.skipped]);
  }
  expect([site.hits('/dead'), site.hits('/gone')]).toEqual([3, 3]);

  site.routes['/dead'] = status(410);
  expect((await crawl()).paths).toMatchObject({ revalidated: 2, full: 1 });
  site.routes['/dead'] = site.routes['/gone'] = (req) => page(`Back at ${req.url}`);
  expect((await crawl()).heldPaths).toEqual(['/', '/dead', '/gone']);
});

test('a route that only a browser gets is not taken for a dead link', async () => {
  const route: Handler = ({ headers }) => (headers['sec-fetch-dest'] === 'document' ? page('Route') : status(404));
  const { crawl } = await subject({ '/': page('Home', { links: ['/route'] }), '/route': route }, { render: 'auto' });
  await crawl();
  expect(await crawl()).toMatchObject({ heldPaths: ['/', '/route'], paths: { revalidated: 1, full: 1 } });
});
