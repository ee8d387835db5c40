import { once } from 'node:events';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, it } from 'vitest';
import type { ProxySettings } from '../../src/model/job.ts';
import { describeNetworkError } from '../../src/net/network-error.ts';
import { proxyFor } from '../../src/net/proxy.ts';
import { type Site, serve, status } from '../support/site.ts';
import { getText, openClient, serveTls } from './client.ts';

const AUTHORIZATION = `Basic ${btoa('me:p@ss')}`;

function through(proxy: Site): ProxySettings {
  const url = proxy.origin.replace('//', '//me:p%40ss@');
  return { http: url, https: url, bypass: [] };
}

it('asks the proxy for a plain URL in absolute form', async () => {
  const [site, proxy] = await Promise.all([serve({}), serve({ '*': 'proxied' })]);
  expect(await getText(openClient({ proxy: through(proxy) }), site.url('/a?b'))).toBe('proxied');
  const headers = { host: new URL(site.origin).host, 'proxy-authorization': AUTHORIZATION };
  expect(proxy.requests).toMatchObject([{ target: site.url('/a?b'), headers }]);
});

it('keeps one tunnel open for https, and still checks the certificate', async () => {
  const [origin, proxy] = await Promise.all([serveTls(), serve({})]);
  const tunnels: unknown[] = [];
  proxy.server.on('connect', (req, socket) => {
    tunnels.push(req.headers['proxy-authorization']);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(Number(new URL(origin).port), '127.0.0.1'), socket, () => {});
  });
  const client = openClient({ proxy: through(proxy), insecure: true });
  expect([await getText(client, origin), await getText(client, origin)]).toEqual(['secure', 'secure']);
  expect(tunnels).toEqual([AUTHORIZATION]);
  await expect(getText(openClient({ proxy: through(proxy) }), origin)).rejects.toThrow(/certificate/);
});

it("never passes a proxy's refusal for the site's answer", async () => {
  const [site, proxy] = await Promise.all([serve({}), serve({ '*': status(407) })]);
  proxy.server.on('connect', (_req, socket) => socket.end('HTTP/1.1 404 Not Found\r\n\r\n'));
  const client = openClient({ proxy: through(proxy) });
  await expect(getText(client, site.url())).rejects.toThrow('the proxy answered 407');
  await expect(getText(client, site.url().replace('http', 'https'))).rejects.toThrow('the proxy answered 404');
});

it('fails, and does not ask again, when the proxy hangs up on a tunnel', async () => {
  const proxy = await serve({});
  let tunnels = 0;
  proxy.server.on('connect', (_req, socket) => socket.end(() => tunnels++));
  const pending = getText(openClient({ proxy: through(proxy) }), proxy.url().replace('http', 'https'));
  expect([await pending.catch(describeNetworkError), tunnels]).toEqual(['connection closed early', 1]);
});

it('stops waiting for a tunnel when it is aborted', async () => {
  const proxy = await serve({});
  const stop = new AbortController();
  const pending = openClient({ proxy: through(proxy) }).fetch(proxy.url().replace('http', 'https'), {
    signal: stop.signal,
  });
  await once(proxy.server, 'connect');
  stop.abort(new Error('stop'));
  await expect(pending).rejects.toThrow('stop');
});

it.each([
  ['*', 'https://site.test/', true],
  ['Site.test', 'https://docs.site.test/', true],
  ['.site.test', 'https://site.test/', true],
  ['*.site.test', 'https://docs.site.test/', true],
  ['site.test', 'https://website.test/', false],
  ['site.test:443', 'https://site.test/', true],
  ['site.test:8443', 'https://site.test/', false],
  ['::1', 'https://[::1]:3000/', true],
  ['[::1]:3000', 'https://[::1]:3000/', true],
  ['10.0.0.0/8', 'https://10.1.2.3/', true],
  ['10.0.0.0/99', 'https://10.1.2.3/', false],
])('the bypass entry %s covers %s: %s', (entry, url, isDirect) => {
  expect(proxyFor(url, { http: 'plain', https: 'secure', bypass: [entry] })).toBe(isDirect ? undefined : 'secure');
});
