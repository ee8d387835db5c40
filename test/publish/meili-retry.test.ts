import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { MeiliClient } from '../../src/meili/client.ts';
import { searchMeili } from '../../src/search/meili-search.ts';
import { type Meili, startMeili } from '../support/meili.ts';
import { freePort } from '../support/ports.ts';
import { type Handler, inTurn, json, send, serve, status } from '../support/site.ts';
import { connect, destinationOf, documentAt, publish } from './documents.ts';

const sleep = vi.hoisted(() => vi.fn<(waitMs: number, value?: undefined, options?: object) => Promise<void>>());
// Waits are recorded and skipped.
vi.mock('node:timers/promises', () => ({ setTimeout: sleep }));

const [a, b, c] = [documentAt('/a'), documentAt('/b'), documentAt('/c')];

async function forward(meili: Meili, req: IncomingMessage): Promise<Handler> {
  const headers = { authorization: req.headers.authorization ?? '', 'content-type': 'application/json' };
  const body = (await buffer(req)).toString() || null;
  const answer = await fetch(meili.url + req.url, { method: req.method, headers, body });
  return send(answer.status, 'application/json', await answer.text());
}

/** A client of a server that gives these answers in turn. */
async function clientOf(answers: Parameters<typeof inTurn>, signal?: AbortSignal) {
  sleep.mockReset();
  const server = await serve({ '*': inTurn(...answers) });
  const destination = destinationOf({ url: server.origin });
  const client = new MeiliClient(destination, signal);
  return {
    destination,
    requests: server.requests,
    list: () => client.ask('documents.get', (index) => index.getDocuments()),
    waits: () => sleep.mock.calls.map(([waitMs]) => waitMs),
  };
}

test.for([
  [429, 'before'],
  [503, 'before'],
  [502, 'after'],
  [504, 'after'],
] as const)('publishing survives a %i for every request, %s it has reached Meilisearch', async ([code, when]) => {
  const meili = await startMeili();
  let count = 0;
  const proxy = await serve({
    '*': async (req) => {
      if (count++ % 2 === 1) return forward(meili, req);
      if (when === 'after') await forward(meili, req);
      return status(code);
    },
  });
  for (const documents of [
    [a, b],
    [b, c],
  ])
    await publish(await connect({ url: proxy.origin, key: meili.key }), documents);
  expect((await meili.documents()).map(({ url }) => url).sort()).toEqual([b.url, c.url]);
});

test('publishing survives a restart of the server', async () => {
  const meili = await startMeili();
  const target = await connect(meili);
  await publish(target, [a]);
  const apply: typeof target.apply = async (...args) => {
    await meili.kill();
    sleep.mockImplementationOnce(meili.restart);
    await target.apply(...args);
  };
  await publish({ ...target, apply }, [b]);
  expect((await meili.documents()).map(({ url }) => url)).toEqual([b.url]);
});

test('a server that stays away is given up', async () => {
  const server = await serve({ '*': json({ status: 'available' }) });
  const client = new MeiliClient(destinationOf({ url: server.origin }));
  await client.greet();
  await server.stop();
  sleep.mockReset();
  await expect(client.ask('documents.get', (index) => index.getDocuments())).rejects.toThrow('ECONNREFUSED');
  expect(sleep).toHaveBeenCalledTimes(6);
});

test('an address that has never answered fails without a wait', async () => {
  sleep.mockReset();
  const nowhere = { url: `http://127.0.0.1:${await freePort()}` };
  await expect(connect(nowhere)).rejects.toThrow('ECONNREFUSED');
  const listing = new MeiliClient(destinationOf(nowhere)).ask('documents.get', (index) => index.getDocuments());
  await expect(listing).rejects.toThrow('ECONNREFUSED');
  expect(sleep).not.toHaveBeenCalled();
});

test('the wait doubles, and the last failure is named by its status', async () => {
  const { list, waits } = await clientOf([status(502)]);
  await expect(list()).rejects.toThrow('failed to list the documents: it is unavailable (HTTP 502 Bad Gateway).');
  expect(waits()).toEqual([500, 1000, 2000, 4000, 8000, 16_000]);
});

test('Retry-After lengthens a wait, and never shortens it', async () => {
  const busy = (seconds: number): Handler => status(429, { 'retry-after': String(seconds) });
  const { list, waits } = await clientOf([busy(60), busy(0), json({ results: [] })]);
  expect(await list()).toEqual({ results: [] });
  expect(waits()).toEqual([60_000, 1000]);
});

test('a Retry-After that is too long fails at once, and is passed on', async () => {
  const { list, requests } = await clientOf([status(503, { 'retry-after': '3600' })]);
  await expect(list()).rejects.toThrow('try again in 3600 s');
  expect(requests).toHaveLength(1);
});

test.for([400, 403, 500])('a %i is not retried', async (code) => {
  const { list, requests } = await clientOf([status(code)]);
  await expect(list()).rejects.toMatchObject({ fault: { status: code } });
  expect(requests).toHaveLength(1);
});

test('the signal ends a wait', async () => {
  const stop = new AbortController();
  const { list } = await clientOf([status(503, { 'retry-after': '110' })], stop.signal);
  const timers = await vi.importActual<typeof import('node:timers/promises')>('node:timers/promises');
  sleep.mockImplementationOnce((...args) => {
    const waiting = timers.setTimeout(...args);
    stop.abort('stopped');
    return waiting;
  });
  await expect(list()).rejects.toBe('stopped');
});

test('a search and a health check wait briefly at most, and not at all for an optional server', async () => {
  const { destination, waits } = await clientOf([status(503)]);
  await expect(new MeiliClient({ ...destination, optional: true }).greet()).rejects.toThrow('HTTP 503');
  expect(waits()).toEqual([]);

  await expect(new MeiliClient(destination).greet()).rejects.toThrow('HTTP 503');
  await expect(searchMeili(destination, { text: 'kettle', limit: 1 })).rejects.toThrow('HTTP 503');
  expect(waits().filter((waitMs) => waitMs > 500)).toEqual([]);
});
