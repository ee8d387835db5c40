import { describe, expect, test } from 'vitest';
import { numbered, subject } from '../crawl/harness.ts';
import { app, type Handler, page, type Site, send, status } from '../support/site.ts';

const [OLDER, NEWER] = ['Mon, 01 Jun 2020 10:00:00 GMT', 'Tue, 02 Jun 2020 10:00:00 GMT'];

interface Server {
  /** Whether a 304 holds `Last-Modified`. */
  repeatsDate: boolean;
  allowsHead: boolean;
}

const REPEATING: Server = { repeatsDate: true, allowsHead: true };
const BARE: Server = { repeatsDate: false, allowsHead: true };
const BARE_WITHOUT_HEAD: Server = { repeatsDate: false, allowsHead: false };

/** A file with a date and no ETag. */
function file({ repeatsDate, allowsHead }: Server, date: string, body: string, type = 'text/html'): Handler {
  const dated = { 'last-modified': date };
  return (req, res) => {
    if (req.method === 'HEAD' && !allowsHead) return status(405, { 'last-modified': NEWER });
    const isNotNewer = Date.parse(date) <= Date.parse(req.headers['if-modified-since'] ?? '');
    return isNotNewer
      ? res.writeHead(304, repeatsDate ? dated : {}).end()
      : send(200, type, body, { ...dated, 'content-length': Buffer.byteLength(body) });
  };
}

function requestsFor(site: Site, wanted: string): string[] {
  return site.requests
    .filter(({ path }) => path === wanted)
    .map(({ method, headers }) => (headers['if-modified-since'] ? 'conditional' : method));
}

describe.for([
  ['repeats the date', REPEATING, ['conditional']],
  ['names no date', BARE, ['conditional', 'HEAD']],
  ['names no date, and that refuses HEAD', BARE_WITHOUT_HEAD, ['conditional', 'HEAD', 'GET']],
] as const)('on a server whose 304 %s', ([, server, requests]) => {
  test('a page is kept while it is the same, and read again after a rollback', async () => {
    const { site, crawl } = await subject({ '/': file(server, NEWER, page('Broken release')) });
    await crawl();
    site.requests.length = 0;
    expect((await crawl()).paths.revalidated).toBe(1);
    expect(requestsFor(site, '/')).toEqual(requests);

    site.routes['/'] = file(server, OLDER, page('Rolled back'));
    expect((await crawl()).targets[0]?.changed).toEqual([site.url()]);
  });

  test('a page is kept while its data is the same, and rendered again after a rollback of that', async () => {
    const home = app('Home', "main.textContent = await (await fetch('/data')).text()");
    const routes = { '/': home, '/data': file(server, NEWER, 'Broken release', 'text/plain') };
    const { site, crawl } = await subject(routes, { render: 'auto' });
    await crawl();
    site.requests.length = 0;
    expect((await crawl()).paths.revalidated).toBe(1);
    expect(requestsFor(site, '/data')).toEqual(requests);

    site.routes['/data'] = file(server, OLDER, 'Rolled back', 'text/plain');
    expect((await crawl()).targets[0]?.changed).toEqual([site.url()]);
  });
});

test.for([
  ['has a delay', BARE, { delay: '1ms' }],
  ['refuses HEAD', BARE_WITHOUT_HEAD, {}],
] as const)('after a 304 with no date, a site that %s gets one request a page', async ([, server, options]) => {
  const links = numbered(2);
  const pages = Object.fromEntries(links.map((path) => [path, file(server, NEWER, page(`Page ${path}`))]));
  const { site, crawl } = await subject({ '/': file(server, NEWER, page('Home', { links })), ...pages }, options);
  await crawl();
  site.requests.length = 0;
  expect((await crawl()).paths.revalidated).toBe(3);
  expect(links.map((path) => requestsFor(site, path))).toEqual([['GET'], ['GET']]);
});

test('HEAD requests leave the connection open for the next', async () => {
  const links = numbered(5);
  const pages = Object.fromEntries(links.map((path) => [path, file(BARE, NEWER, page(`Page ${path}`))]));
  const { site, crawl } = await subject({ '/': page('Home', { links }), ...pages }, { concurrency: 1 });
  await crawl();
  const ports = new Set<number | undefined>();
  site.server.on('request', (req) => req.url?.startsWith('/p') && ports.add(req.socket.remotePort));
  await crawl();
  expect(ports.size).toBeLessThan(links.length);
});
