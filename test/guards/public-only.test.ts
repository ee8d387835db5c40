import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createImageFetcher } from '../../src/export/image-fetcher.ts';
import type { CrawlResult } from '../../src/index.ts';
import { createJob } from '../../src/job/create-job.ts';
import type { CrawlOptions } from '../../src/job/options.ts';
import { MeiliClient } from '../../src/meili/client.ts';
import { guardedMeili, type Job } from '../../src/model/job.ts';
import type { Action } from '../../src/model/pipeline.ts';
import { runCrawl } from '../../src/run/crawl.ts';
import { rulesByPath } from '../crawl/harness.ts';
import { get, openClient, serveTls } from '../net/client.ts';
import { startMeili } from '../support/meili.ts';
import { startPostgres } from '../support/postgres.ts';
import { app, json, page, type Routes, redirect, type Site, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

// Everything is on loopback. One address stands for the internet, and no name reaches a real resolver.
const { PUBLIC, PRIVATE, names } = vi.hoisted(() => ({
  PUBLIC: '127.0.0.2',
  PRIVATE: '127.0.0.1',
  names: new Map<string, () => string[]>(),
}));
vi.mock('../../src/net/public-address.ts', () => ({ isPublicAddress: (address: string) => address === PUBLIC }));
vi.mock('node:dns/promises', () => ({
  lookup: async (name: string) => {
    const addresses = names.get(name)?.();
    if (!addresses) throw Object.assign(new Error(name), { code: 'ENOTFOUND' });
    return addresses.map((address) => ({ address, family: 4 }));
  },
}));
beforeEach(() => {
  names.clear();
  names.set('www.test', () => [PUBLIC]).set('intranet.test', () => [PRIVATE]);
  names.set('localhost', () => [PRIVATE]);
});

const REFUSED = /is not a public address, and this job may reach only public ones/;

/** Makes a server reachable at the public address too, and gives its port there. */
async function expose(origin: string): Promise<number> {
  const port = Number(new URL(origin).port);
  const relay = createServer((client) => {
    const server = connect(port, PRIVATE).on('error', () => client.destroy());
    client.on('error', () => server.destroy());
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, PUBLIC), 'listening');
  onTestFinished(() => void relay.close());
  return (relay.address() as AddressInfo).port;
}

async function publicSite(routes: Routes): Promise<Site & { seed: string }> {
  const site = await serve(routes);
  return { ...site, seed: `http://www.test:${await expose(site.origin)}/` };
}

/** A server that is not to be reached. It counts connections, whatever is spoken on them. */
async function intranet(): Promise<{ port: string; connections: number }> {
  const { origin, server } = await serve({ '*': page('Secret') });
  const seen = { port: new URL(origin).port, connections: 0 };
  server.on('connection', () => seen.connections++);
  return seen;
}

function crawlPublic(seed: string, options: Partial<CrawlOptions> = {}, more: Partial<Job> = {}): Promise<CrawlResult> {
  const job = createJob({ seeds: [seed], dataDir: tempDir(), render: 'never', ownSite: true, ...options });
  return runCrawl({ ...job, publicOnly: true, ...more });
}

// macOS has no second loopback address.
describe.skipIf(process.platform === 'darwin')('a job that may reach only public addresses', () => {
  test.for([PRIVATE, '2130706433', '[::ffff:127.0.0.1]', 'intranet.test', 'app.localhost'])(
    'refuses a seed at %s, says why, and does not wait for it',
    async (host) => {
      const inside = await intranet();
      const result = await crawlPublic(`http://${host}:${inside.port}/`, { waitForServer: '1h' });
      expect(result).toMatchObject({ status: 'nothing-indexed', problem: expect.stringMatching(REFUSED) });
      expect(inside.connections).toBe(0);
    },
  );

  test('asks about a refused name once, and does not tell what it resolves to', async () => {
    const answer = vi.fn(() => [PRIVATE]);
    names.set('intranet.test', answer);
    const { problem } = await crawlPublic(`http://intranet.test:${(await intranet()).port}/`, { maxRetries: 5 });
    expect(answer).toHaveBeenCalledOnce();
    expect(problem).not.toContain(PRIVATE);
  });

  test('connects only to the public ones among the answers for a name', async () => {
    const inside = await intranet();
    names.set('both.test', () => [PRIVATE, PUBLIC]);
    const outside = createServer((socket) => socket.resume().end('HTTP/1.1 204 No Content\r\n\r\n'));
    await once(outside.listen(Number(inside.port), PUBLIC), 'listening');
    onTestFinished(() => void outside.close());
    expect((await get(openClient({ publicOnly: true }), `http://both.test:${inside.port}/`)).status).toBe(204);
    expect(inside.connections).toBe(0);
  });

  test('does not follow robots.txt to a private address', async () => {
    const inside = await intranet();
    const site = await publicSite({ '/robots.txt': redirect(`http://intranet.test:${inside.port}/`), '/': page('A') });
    expect((await crawlPublic(site.seed)).problem).toMatch(REFUSED);
    expect(inside.connections).toBe(0);
  });

  test.for(['never', 'always'] as const)(
    'follows neither a redirect nor a name that changes its answer, and does not retry (render %s)',
    async (render) => {
      const inside = await intranet();
      const target = `http://intranet.test:${inside.port}`;
      const closing = (route: Routes[string]): Routes[string] => {
        return (_req, res) => {
          res.setHeader('connection', 'close');
          return route;
        };
      };
      const site = await publicSite({
        '*': closing(status(404)),
        '/': closing(page('Home', { links: ['/hop', '/turn', '/after'] })),
        '/hop': closing(redirect(target)),
        '/turn': () => {
          names.set('www.test', () => [PRIVATE]);
          return closing(page('Turn'));
        },
      });
      const result = await crawlPublic(site.seed, { render, trustOrigins: [target], concurrency: 1 });
      expect(result.indexed).toBe(2);
      expect(rulesByPath(result.failures)).toEqual({ '/hop': 'private-address', '/after': 'private-address' });
      expect([site.hits('/hop'), inside.connections]).toEqual([1, 0]);
    },
  );

  test("keeps a page's own requests off private addresses, which they all reach without the guard", async () => {
    const kinds = ['fetch', 'script', 'frame', 'worker', 'socket', 'hop'];
    const servers = await Promise.all(kinds.map(intranet));
    const ports = Object.fromEntries(kinds.map((kind, index) => [kind, servers[index]?.port]));
    const reached = (): string[] => kinds.filter((_, index) => servers[index]?.connections);
    const tries = `
      const ended = (target) => new Promise((resolve) => (target.onload = target.onerror = target.onmessage = resolve));
      const add = (tag, src) => ended(document.body.appendChild(Object.assign(document.createElement(tag), { src })));
      const work = 'fetch("http://localhost:${ports.worker}/").catch(() => {}).then(() => postMessage(0))';
      await Promise.allSettled([
        fetch('http://${PRIVATE}:${ports.fetch}/'),
        fetch('/hop'),
        add('script', 'http://localhost:${ports.script}/'),
        add('iframe', 'http://${PRIVATE}:${ports.frame}/'),
        ended(new Worker(URL.createObjectURL(new Blob([work])))),
        ended(new WebSocket('ws://${PRIVATE}:${ports.socket}/')),
      ]);
      main.innerHTML = '<p id="done">All of it has been tried.</p>';`;
    const site = await serve({ '/': app('Home', tries), '/hop': redirect(`http://${PRIVATE}:${ports.hop}/`) });
    const seed = `http://${PUBLIC}:${await expose(site.origin)}/`;
    const options = { render: 'always' as const, waitFor: '#done', trustOrigins: [`http://${PRIVATE}:${ports.frame}`] };

    expect(await crawlPublic(seed, options)).toMatchObject({ indexed: 1 });
    expect(reached()).toEqual([]);
    await crawlPublic(seed, options, { publicOnly: false });
    expect(reached()).toEqual(kinds);
  });

  test('keeps WebRTC and WebTransport off private addresses', async () => {
    const inside = await intranet();
    const udp = createSocket('udp4');
    await once(udp.bind(0, PRIVATE), 'listening');
    onTestFinished(() => void udp.close());
    let datagrams = 0;
    udp.on('message', () => datagrams++);
    const tries = `
      const iceServers = [
        { urls: 'stun:${PRIVATE}:${udp.address().port}' },
        { urls: 'turn:${PRIVATE}:${inside.port}?transport=tcp', username: 'a', credential: 'b' },
      ];
      const peer = new RTCPeerConnection({ iceServers });
      const gathered = new Promise((resolve) => (peer.onicecandidate = ({ candidate }) => candidate || resolve()));
      peer.createDataChannel('a');
      const transport = new WebTransport('https://${PRIVATE}:${udp.address().port}/');
      await Promise.all([peer.setLocalDescription(), gathered, transport.ready.catch(() => {})]);
      main.innerHTML = '<p id="done">All of it has been tried.</p>';`;
    const site = await serve({ '/': app('Home', tries) });

    const seed = `http://${PUBLIC}:${await expose(site.origin)}/`;
    const { indexed } = await crawlPublic(seed, { render: 'always', waitFor: '#done', maxRetries: 0 });
    expect({ indexed, datagrams, connections: inside.connections }).toEqual({
      indexed: 1,
      datagrams: 0,
      connections: 0,
    });
  });

  test.for(['never', 'always'] as const)('reads a public site over TLS (render %s)', async (render) => {
    const port = await expose(await serveTls(page('Secure')));
    expect(await crawlPublic(`https://www.test:${port}/`, { render, insecure: true })).toMatchObject({ indexed: 1 });
  });

  test.for(['http', 'https'])('refuses a private proxy for an %s site', async (scheme) => {
    const inside = await intranet();
    const seed = `${scheme}://www.test/`;
    for (const host of [PRIVATE, 'intranet.test']) {
      const proxy = `http://${host}:${inside.port}`;
      expect((await crawlPublic(seed, { proxy })).problem).toMatch(REFUSED);
      await expect(crawlPublic(seed, { proxy, render: 'always', ignoreRobots: true })).rejects.toThrow(REFUSED);
    }
    expect(inside.connections).toBe(0);
  });

  test('goes through a public proxy, and never past it', async () => {
    const inside = await intranet();
    const script = `await fetch('http://${PRIVATE}:${inside.port}/').catch(() => {}); main.append('Read by proxy.')`;
    const proxy = await publicSite({ 'http://far.test/': app('Far', script) });
    const settings = { http: proxy.seed, https: proxy.seed, bypass: [PRIVATE] };
    expect(await crawlPublic('http://far.test/', { render: 'always' }, { proxy: settings })).toMatchObject({
      indexed: 1,
    });
    expect([proxy.hits(`http://${PRIVATE}:${inside.port}/`), inside.connections]).toEqual([1, 0]);
  });

  test.for([PRIVATE, 'intranet.test'])('delivers to no webhook, database or index at %s', async (host) => {
    const [site, inside] = await Promise.all([publicSite({ '/': page('Home') }), intranet()]);
    const url = `http://${host}:${inside.port}/`;
    const actions: Action[] = [
      { kind: 'webhook', url, headers: {}, batchSize: 1, timeoutMs: 60_000, maxRetries: 0 },
      { kind: 'postgres', url: url.replace('http', 'postgres') },
      { kind: 'postgres', url: `postgres://www.test/db?host=${host}&port=${inside.port}` },
      { kind: 'meilisearch', url, index: 'a' },
    ];
    for (const action of actions) {
      const pipelines = [{ name: 'out', steps: [], actions: [action] }];
      await expect(crawlPublic(site.seed, {}, { pipelines })).rejects.toThrow(REFUSED);
    }
    expect(inside.connections).toBe(0);
  });

  test('delivers to a public webhook and database', async () => {
    const [site, database] = await Promise.all([publicSite({ '/': page('Home'), '/hook': 'ok' }), startPostgres()]);
    const url = Object.assign(new URL(database.url), { hostname: 'www.test', port: await expose(database.url) }).href;
    const actions: Action[] = [
      { kind: 'webhook', url: `${site.seed}hook`, headers: {}, batchSize: 9, timeoutMs: 60_000, maxRetries: 0 },
      { kind: 'postgres', url },
    ];
    const { deliveries } = await crawlPublic(site.seed, {}, { pipelines: [{ name: 'out', steps: [], actions }] });
    expect(deliveries?.map((delivery) => delivery.status)).toEqual(['delivered', 'delivered']);
  });

  test("asks a Meilisearch through the job's proxy, unless only this machine reaches it or it is the server's own", async () => {
    const healthy = json({ status: 'available' });
    const [proxy, local] = await Promise.all([serve({ 'http://far.test/health': healthy }), serve({ '*': healthy })]);
    const job = { proxy: { http: proxy.origin, bypass: [] } };
    const far = { url: 'http://far.test', index: 'a', optional: false };
    for (const meili of [far, { ...far, url: local.origin }]) await new MeiliClient(guardedMeili(meili, job)).greet();
    expect(proxy.requests[0]?.target).toBe('http://far.test/health');
    expect(local.hits('/health')).toBe(1);
    expect(guardedMeili({ ...far, trusted: true }, job)).not.toHaveProperty('proxy');
  });

  test('fetches no picture for an export from a private address', async () => {
    const inside = await intranet();
    const warn = vi.fn<(message: string) => void>();
    const job = { ...createJob({ seeds: ['http://www.test/'] }), publicOnly: true };
    const images = await createImageFetcher(job, { signal: new AbortController().signal, warn });
    onTestFinished(() => images.close());
    const origin = `http://intranet.test:${inside.port}`;
    expect(await images.fetch(`${origin}/a.png`, origin)).toBeUndefined();
    expect([warn.mock.lastCall?.[0], inside.connections]).toEqual([expect.stringMatching(REFUSED), 0]);
  });

  test("writes to a public Meilisearch and to the machine's own, and to no other", async () => {
    const [site, { url, key }] = await Promise.all([publicSite({ '/': page('Home') }), startMeili()]);
    const into = (meili: Partial<Job['meili']>): Promise<CrawlResult> =>
      crawlPublic(site.seed, { expect: ['home=/'] }, { meili: { url, key, index: 'a', optional: false, ...meili } });

    await expect(into({})).rejects.toThrow(REFUSED);
    await expect(into({ url: url.replace(PRIVATE, 'intranet.test') })).rejects.toThrow(REFUSED);
    expect(site.requests).toEqual([]);
    for (const meili of [{ trusted: true }, { url: `http://www.test:${await expose(url)}`, index: 'b' }]) {
      const { targets, expectations } = await into(meili);
      expect([targets[0]?.added, expectations?.[0]?.met]).toEqual([[site.seed], true]);
    }
  });
});
