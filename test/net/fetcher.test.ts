import { once } from 'node:events';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BodyTooLargeError } from '../../src/net/byte-stream.ts';
import { Fetcher, followFile } from '../../src/net/fetcher.ts';
import { describeNetworkError } from '../../src/net/network-error.ts';
import { freePort } from '../support/ports.ts';
import { type Handler, hang, hangUp, inTurn, redirect, send, serve, text } from '../support/site.ts';
import { get, getText, openClient, serveTls } from './client.ts';

function encoded(encoding: string, body: Uint8Array): Handler {
  return send(200, 'text/plain', body, { 'content-encoding': encoding });
}

describe('requests', () => {
  it.each(['/q?b=2&a=1', '/a?', '/a%252Fb|c', '//double'])('sends %s as given', async (target) => {
    const site = await serve({ '*': 'ok' });
    await getText(openClient(), site.url(`${target}#/route`));
    expect(site.requests).toMatchObject([{ target, headers: { 'user-agent': 'tester' } }]);
  });

  it('sends credentials to their own origin only, with the cookies merged', async () => {
    const [own, other] = await Promise.all([serve({}), serve({})]);
    const client = openClient({ credentials: { [own.origin]: { authorization: 'Bearer t', cookie: 'a=1' } } });
    for (const site of [own, other]) await get(client, site.url(), { Cookie: 'b=2' });
    expect(own.requests[0]?.headers).toMatchObject({ authorization: 'Bearer t', cookie: 'a=1; b=2' });
    expect(other.requests[0]?.headers.cookie).toBe('b=2');
    expect(other.requests[0]?.headers).not.toHaveProperty('authorization');
  });

  it('hands back a redirect without following it', async () => {
    const site = await serve({ '/': redirect(Buffer.from('/café').toString('latin1')) });
    expect(await get(openClient(), site.url())).toMatchObject({ status: 302, headers: { location: '/caf%C3%A9' } });
    expect(site.requests).toHaveLength(1);
  });

  it('asks the gate about each redirect, and sends each origin its own credentials', async () => {
    const other = await serve({ '/b': redirect('/c'), '/c': 'never' });
    const own = await serve({ '/a': redirect(other.url('/b')) });
    const client = openClient({ credentials: { [own.origin]: { authorization: 'Bearer t' } } });
    const response = await client.fetch(own.url('/a'), {
      signal: new AbortController().signal,
      onRedirect: (target) => (target?.pathname === '/c' ? undefined : target?.href),
    });
    expect(response).toMatchObject({ url: other.url('/b'), status: 302 });
    expect([...own.requests, ...other.requests].map(({ headers }) => headers.authorization)).toEqual([
      'Bearer t',
      undefined,
    ]);
  });

  it('holds a redirect of a signed-in crawl to the write guard', async () => {
    const site = await serve({ '/': redirect('/logout') });
    const client = openClient({ credentials: { [site.origin]: { cookie: 'a=1' } } });
    const options = { signal: new AbortController().signal, onRedirect: followFile };
    await expect(client.fetch(site.url(), options)).rejects.toThrow('not sent: a sign-out');
    expect(site.requests).toHaveLength(1);
  });

  it("posts to a service on the site's origin without the site's credentials", async () => {
    const site = await serve({ '/': 'ok' });
    const job = { userAgent: 'tester', credentials: { [site.origin]: { authorization: 'Bearer t' } } };
    const service = Fetcher.forService(job);
    onTestFinished(() => service.close());
    await service.fetchHeaders(site.url(), { method: 'POST', body: '{}', signal: new AbortController().signal });
    expect(site.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('joins repeated headers and keeps cookies apart', async () => {
    const site = await serve({
      '/': text('', { 'X-Robots-Tag': ['a: none', 'noindex'], 'set-cookie': ['a=1', 'b=2'] }),
    });
    const { headers, setCookies } = await get(openClient(), site.url());
    expect([headers['x-robots-tag'], headers['set-cookie']]).toEqual(['a: none\nnoindex', undefined]);
    expect(setCookies).toEqual(['a=1', 'b=2']);
  });
});

describe('bodies', () => {
  it.each([
    ['gzip', gzipSync('hello')],
    ['deflate', deflateSync('hello')],
    ['Deflate', deflateRawSync('hello')],
    ['br', brotliCompressSync('hello')],
    ['gzip, br', brotliCompressSync(gzipSync('hello'))],
    ['utf-8', Buffer.from('hello')],
  ])('decodes %s', async (encoding, body) => {
    const site = await serve({ '/': encoded(encoding, body) });
    expect(await getText(openClient(), site.url(), 5)).toBe('hello');
  });

  it('accepts an empty body that claims to be compressed', async () => {
    const site = await serve({ '/': encoded('gzip', Buffer.alloc(0)) });
    expect(await getText(openClient(), site.url())).toBe('');
  });

  it('reads no body from a 304 that gives the length of the file', async () => {
    const site = await serve({ '/': (_req, res) => res.writeHead(304, { 'content-length': 5 }).end() });
    expect(await getText(openClient(), site.url())).toBe('');
  });

  it.each(['', 'content-length: 100000\r\n'])(
    'keeps a body whose connection closes before it is read (%j)',
    async (header) => {
      let closed: Promise<unknown> | undefined;
      const site = await serve({
        '/': ({ socket }) => {
          closed = once(socket, 'finish');
          socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n${header}\r\n${'x'.repeat(100_000)}`);
        },
        '/other': 'ok',
      });
      const client = openClient();
      const response = await get(client, site.url());
      await Promise.all([closed, getText(client, site.url('/other'))]);
      expect(await response.bytes(100_000)).toHaveLength(100_000);
    },
  );

  it('refuses a body that grows past the limit when decompressed', async () => {
    const site = await serve({ '/': encoded('gzip', gzipSync(Buffer.alloc(500_000))) });
    await expect(getText(openClient(), site.url())).rejects.toThrow(BodyTooLargeError);
  });

  it('hangs up on a body that is too large', async () => {
    let closed: Promise<unknown> | undefined;
    const site = await serve({
      '/': (_req, res) => {
        closed = once(res, 'close');
        res.write('x'.repeat(2000));
      },
    });
    await expect(getText(openClient(), site.url())).rejects.toThrow(BodyTooLargeError);
    await expect(closed).resolves.toEqual([]);
  });

  it.each<[string, Handler]>([
    ['connection closed early', (req, res) => res.write('half', () => req.socket.end())],
    [
      'connection closed early',
      (req, res) => res.writeHead(200, { 'content-length': 9 }).write('half', () => req.socket.end()),
    ],
    ['not a valid HTTP answer', (req) => void req.socket.end('nonsense\r\n\r\n')],
    ['body is in an encoding that cannot be decoded (zstd)', encoded('zstd', Buffer.from('28b52ffd', 'hex'))],
    ['body cut off', encoded('gzip', gzipSync('hello').subarray(0, 14))],
    ['body could not be decompressed', encoded('gzip', Buffer.from('plain text'))],
  ])('throws for a damaged body: %s', async (phrase, route) => {
    const site = await serve({ '/': route });
    expect(await getText(openClient(), site.url()).catch(describeNetworkError)).toBe(phrase);
  });
});

describe('connections', () => {
  it('uses one connection for one request after another', async () => {
    const site = await serve({ '/': (req) => text(`port ${req.socket.remotePort}`) });
    const client = openClient();
    expect(await getText(client, site.url())).toBe(await getText(client, site.url()));
  });

  it('tries once more when a kept connection turns out to be closed', async () => {
    const site = await serve({ '/': inTurn('first', hangUp(), 'second', hangUp()) });
    const client = openClient();
    expect([await getText(client, site.url()), await getText(client, site.url())]).toEqual(['first', 'second']);
    expect(await getText(client, site.url()).catch(describeNetworkError)).toBe('connection closed early');
    expect(site.requests).toHaveLength(5);
  });

  it("rejects with the signal's reason, before the answer or during it", async () => {
    const site = await serve({ '/silent': hang(), '/slow': (_req, res) => res.write('half') });
    const client = openClient();
    const stop = new AbortController();
    const slow = await client.fetch(site.url('/slow'), { signal: stop.signal });
    const pending = [slow.bytes(1000), client.fetch(site.url('/silent'), { signal: stop.signal })];
    await site.requested(({ path }) => path === '/silent');
    const reason = new Error('stop');
    stop.abort(reason);
    expect(await Promise.allSettled(pending)).toMatchObject([{ reason }, { reason }]);
  });

  it('names a refused connection', async () => {
    const url = `http://127.0.0.1:${await freePort()}/`;
    expect(await getText(openClient(), url).catch(describeNetworkError)).toBe('connection refused');
  });

  it('accepts an untrusted certificate only when told to', async () => {
    const origin = await serveTls();
    expect(await getText(openClient(), origin).catch(describeNetworkError)).toContain('--insecure');
    expect(await getText(openClient({ insecure: true }), origin)).toBe('secure');
  });
});
