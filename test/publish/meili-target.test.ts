import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { type Meili, startMeili } from '../support/meili.ts';
import { freePort } from '../support/ports.ts';
import { serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { connect, documentAt, publish, SITE, sentences } from './documents.ts';

const [a, b, c] = [documentAt('/a'), documentAt('/b'), documentAt('/c')];
const long = documentAt('/long', { content: `${sentences(6000)}\nzeppelin` });

const LEAST_ACTIONS = [
  'documents.add',
  'documents.get',
  'documents.delete',
  'indexes.get',
  'indexes.create',
  'settings.get',
  'settings.update',
  'tasks.get',
];

const urlsIn = async (meili: Meili): Promise<string[]> => (await meili.documents()).map(({ url }) => url).sort();
const tasksOf = async (meili: Meili): Promise<unknown[]> =>
  (await meili.call<{ results: unknown[] }>('GET', '/tasks')).results;
const hitsFor = async (meili: Meili, query: object): Promise<unknown[]> =>
  (await meili.call<{ hits: unknown[] }>('POST', '/indexes/pages/search', query)).hits;

async function scopedKey(meili: Meili, actions: string[]): Promise<{ url: string; key: string }> {
  const { key } = await meili.call<{ key: string }>('POST', '/keys', { actions, indexes: ['pages'], expiresAt: null });
  return { url: meili.url, key };
}

/** Stands in front of a Meilisearch. `onWrite` sees each batch of documents and returns what to pass on, or a status. */
async function proxyTo(
  meili: Meili,
  onWrite: (body: string) => string | number | Promise<string>,
): Promise<{ url: string; key: string }> {
  const isWrite = ({ method, url }: IncomingMessage): boolean =>
    method === 'POST' && url?.includes('primaryKey') === true;
  const { origin } = await serve({
    '*': async (req, res) => {
      const sent = (await buffer(req)).toString();
      const body = isWrite(req) ? await onWrite(sent) : sent;
      if (typeof body === 'number') return void res.writeHead(body).end('<h1>Proxy error</h1>');
      const headers = { authorization: req.headers.authorization ?? '', 'content-type': 'application/json' };
      const answer = await fetch(meili.url + req.url, { method: req.method, headers, body: body || null }).catch(
        () => {},
      );
      if (answer) res.writeHead(answer.status).end(await answer.text());
      else res.destroy();
    },
  });
  return { url: origin, key: meili.key };
}

describe('publishing', () => {
  test('adds, changes and removes pages, and enqueues nothing when nothing changed', async () => {
    const meili = await startMeili();
    await publish(await connect(meili), [a, b]);
    const edited = documentAt('/a', { content: 'edited' });
    await publish(await connect(meili), [edited, c]);
    expect(await urlsIn(meili)).toEqual([a.url, c.url]);
    expect(await hitsFor(meili, { q: 'edited' })).toMatchObject([{ id: a.id }]);

    const tasks = await tasksOf(meili);
    await publish(await connect(meili), [edited, c]);
    expect(await tasksOf(meili)).toEqual(tasks);
  });

  test('leaves no trace after a dry run, or a run with nothing to write', async () => {
    const meili = await startMeili();
    await publish(await connect(meili, { dryRun: true }), [a]);
    await publish(await connect(meili), []);
    expect(await tasksOf(meili)).toEqual([]);
  });

  test('never touches other sites, not even one that differs only in case, nor the documents of others', async () => {
    const meili = await startMeili();
    const sites = ['Docs "v\\2"', 'docs "v\\2"', 'long'.repeat(200)];
    for (const site of sites) await publish(await connect(meili), [documentAt('/a', { site })], { sites: [site] });
    await meili.call('POST', '/indexes/pages/documents', [{ id: 7, site: sites[0], url: 'theirs' }]);
    for (const site of [sites[0]!, sites[2]!]) await publish(await connect(meili), [], { sites: [site] });
    expect(await urlsIn(meili)).toEqual([`${sites[1]}/a`, 'theirs']);
  });

  test('lists more pages than one request returns', async () => {
    const target = await connect(await startMeili());
    await publish(
      target,
      Array.from({ length: 5001 }, (_, n) => documentAt(`/${n}`, { title: '', content: '' })),
    );
    expect(await target.list([SITE])).toHaveLength(5001);
  });

  test('makes facets filterable, and words searchable beside NULs, tabs, signs and half an emoji', async () => {
    const meili = await startMeili();
    const content = 'half \ud83d alpha\0bravo\tcharlie\ndelta --flag=echo\u00a0foxtrot';
    await publish(await connect(meili), [a, documentAt('/b', { content, facets: { version: '2.0' } })]);
    for (const q of ['bravo', 'charlie', 'delta', 'echo', 'foxtrot']) {
      expect(await hitsFor(meili, { q, filter: 'version = "2.0"' }), q).toMatchObject([{ id: b.id }]);
    }
  });

  test("adds to an existing index only what is missing, and keeps its owner's settings", async () => {
    const meili = await startMeili();
    const owners = { filterableAttributes: ['price'], distinctAttribute: 'sku', stopWords: ['the'] };
    await meili.call('POST', '/indexes/pages/documents', [{ id: 1, name: 'kettle' }]);
    await meili.call('PATCH', '/indexes/pages/settings', owners);
    const before = await meili.call('GET', '/indexes/pages/settings');
    await publish(await connect(meili), [a]);
    expect(await meili.call('GET', '/indexes/pages/settings')).toEqual({
      ...before,
      filterableAttributes: expect.arrayContaining(['lang', 'price', 'site']),
    });
  });
});

describe('secondary text', () => {
  const commented = documentAt('/b', { secondary: 'zeppelin' });
  const SETTING = '/indexes/pages/settings/searchable-attributes';

  test.for([
    ['the list of format 1', ['title', 'headings', 'description', 'identifiers', 'content']],
    ["its owner's list", ['content', 'sku', 'title']],
  ] as const)('is added to the end of %s, once a page has any', async ([, searchable]) => {
    const meili = await startMeili();
    await publish(await connect(meili), [a]);
    await meili.call('PUT', SETTING, searchable);
    await publish(await connect(meili), [a, c]);
    expect(await meili.call('GET', SETTING)).toEqual(searchable);
    await publish(await connect(meili), [a, c, commented]);
    expect(await meili.call('GET', SETTING)).toEqual([...searchable, 'secondary']);
    expect(await hitsFor(meili, { q: 'zeppelin' })).toMatchObject([{ id: b.id }]);
  });

  test('is searchable to its end, however long, and its records go with it', async () => {
    const meili = await startMeili();
    const [target, thread] = [await connect(meili), documentAt('/b', { secondary: long.content })];
    await publish(target, [thread]);
    expect(await hitsFor(meili, { q: 'zeppelin' })).toMatchObject([{ url: b.url, content: '' }]);
    expect((await publish(target, [thread])).write).toEqual([]);
    await publish(target, [b]);
    expect(await urlsIn(meili)).toEqual([b.url]);
  });
});

describe('a long page', () => {
  test('is searchable to its end, shows once, and loses its surplus parts when it shrinks', async () => {
    const meili = await startMeili();
    const target = await connect(meili);
    await publish(target, [long]);
    expect(await hitsFor(meili, { q: 'zeppelin' })).toMatchObject([{ url: long.url }]);
    expect(await hitsFor(meili, { q: 'line' })).toHaveLength(1);
    expect((await publish(target, [long])).write).toEqual([]);

    await publish(target, [documentAt('/long')]);
    expect(await urlsIn(meili)).toEqual([long.url]);
  });

  test('is mended when a broken run left it half written', async () => {
    const meili = await startMeili();
    const target = await connect(meili);
    await publish(target, [long]);
    const whole = await urlsIn(meili);
    const harms = [
      () => meili.call('DELETE', `/indexes/pages/documents/${long.id}`),
      () => meili.call('PUT', '/indexes/pages/documents', [{ id: `${long.id}-1`, hash: 'older' }]),
    ];
    for (const harm of harms) {
      await harm();
      expect((await publish(target, [long])).write).toEqual([long.id]);
      expect(await urlsIn(meili)).toEqual(whole);
    }
  });
});

describe('a write that goes wrong', () => {
  const bulky = Array.from({ length: 30 }, (_, n) => documentAt(`/${n}`, { content: 'word '.repeat(2000) }));

  test('is split when Meilisearch finds it too large', async () => {
    const meili = await startMeili(['--http-payload-size-limit', '50000']);
    await publish(await connect(meili), bulky);
    expect(await meili.documents()).toHaveLength(bulky.length);
  });

  test('is split when a proxy finds it too large, and fails when one record is', async () => {
    const meili = await startMeili();
    const target = await connect(await proxyTo(meili, (body) => (body.length > 40_000 ? 413 : body)));
    await publish(target, bulky);
    await expect(publish(target, [documentAt('/big', { content: 'word '.repeat(9000) })])).rejects.toThrow(
      /payload limit/,
    );
    expect(await meili.documents()).toHaveLength(30);
  });

  test('prunes nothing when its task fails', async () => {
    const meili = await startMeili();
    await publish(await connect(meili), [a]);
    const target = await connect(await proxyTo(meili, (body) => body.replace(b.id, 'no valid id')));
    await expect(publish(target, [b])).rejects.toMatchObject({
      code: 'index',
      message: expect.stringContaining('failed to write documents'),
    });
    expect(await urlsIn(meili)).toEqual([a.url]);
  });

  test('prunes nothing when the server dies, and the next run mends the index', async () => {
    const db = ['--db-path', `${tempDir()}/db`];
    const meili = await startMeili(db);
    await publish(await connect(meili), [a]);
    const target = await connect(await proxyTo(meili, (body) => meili.kill().then(() => body)));
    await expect(publish(target, [b])).rejects.toThrow(/Meilisearch.*cannot be reached/);

    const restarted = await startMeili(db);
    expect(await urlsIn(restarted)).toEqual([a.url]);
    await publish(await connect(restarted), [b]);
    expect(await urlsIn(restarted)).toEqual([b.url]);
  });

  test('prunes nothing when the run is stopped, and rejects with the reason', async () => {
    const meili = await startMeili();
    await publish(await connect(meili), [a]);
    const stop = new AbortController();
    const proxy = await proxyTo(meili, (body) => {
      stop.abort('stopped');
      return body;
    });
    await expect(publish(await connect(proxy), [b], { signal: stop.signal })).rejects.toBe('stopped');
    expect(await urlsIn(meili)).toContain(a.url);
  });
});

describe('connecting', () => {
  test('accepts a key with the least actions, which can then publish', async () => {
    const meili = await startMeili();
    const scoped = await scopedKey(meili, LEAST_ACTIONS);
    await publish(await connect(scoped), [a, b]);
    await publish(await connect(scoped), [b]);
    expect(await urlsIn(meili)).toEqual([b.url]);
  });

  test('names the action that a key lacks', async () => {
    const meili = await startMeili();
    for (const action of LEAST_ACTIONS) {
      const others = LEAST_ACTIONS.filter((other) => other !== action);
      await expect.soft(connect(await scopedKey(meili, others)), action).rejects.toThrow(`"${action}"`);
    }
    expect(await tasksOf(meili)).toEqual([]);
  });

  test('does not tell a wrong key', async () => {
    const { url } = await startMeili();
    const servers = [
      { url, key: 's3cret' },
      { url, key: 's3cret\nkey' },
    ];
    for (const server of servers) {
      const error = await connect(server).catch((thrown: unknown) => thrown);
      expect(error).toMatchObject({ code: 'index', message: expect.stringMatching(/Meilisearch.*key/) });
      expect(inspect(error, { depth: null })).not.toContain('s3cret');
    }
  });

  test('refuses an index with another primary key', async () => {
    const meili = await startMeili();
    await meili.call('POST', '/indexes', { uid: 'pages', primaryKey: 'objectID' });
    await expect(connect(meili)).rejects.toThrow(/primary key "objectID"/);
  });

  test('says when nothing listens, or something other than Meilisearch', async () => {
    await expect(connect({ url: `http://127.0.0.1:${await freePort()}` })).rejects.toThrow(/Meilisearch.*ECONNREFUSED/);
    const { origin } = await serve({ '*': '<h1>Welcome</h1>' });
    await expect(connect({ url: origin })).rejects.toThrow(/not one that Meilisearch gives/);
  });

  test('gives up on an optional server that never answers', async () => {
    const { origin } = await serve({ '*': () => undefined });
    await expect(connect({ url: origin }, { optional: true })).rejects.toThrow(/no answer in 1 s/);
  });
});
