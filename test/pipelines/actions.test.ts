import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathOf, star } from '../crawl/harness.ts';
import { readBook } from '../export/pdf/books.ts';
import { runCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { freePort } from '../support/ports.ts';
import { startPostgres } from '../support/postgres.ts';
import { page, serve, status } from '../support/site.ts';
import { part, piped } from './piped.ts';

const FILES = [{ actions: [part('to_blob'), part('jsonl', { file: 'pages.jsonl' })] }];

test('files follow the published state, so the guards of publishing protect them', async () => {
  const { site, folder, run, files, records } = await piped(star(12));
  const dry = await run(FILES, { dryRun: true });
  expect(dry.deliveries?.map((delivery) => delivery.status)).toEqual(['withheld', 'withheld']);
  expect(existsSync(join(folder, 'output'))).toBe(false);

  await run(FILES);
  Object.assign(site.routes, { '/p1': status(500), '/p2': status(404) });
  await run(FILES);
  const before = files('output');
  expect(before).toContain('p1.md');
  expect(before).not.toContain('p2.md');

  site.routes = star(0);
  expect((await run(FILES)).status).toBe('refused');
  expect([files('output'), Object.keys(records('pages.jsonl')).length]).toEqual([before, 12]);
});

test('a job delivers only its own folder of a site', async () => {
  const { site, run, records } = await piped({ '/docs/': page('Docs'), '/blog/': page('Blog') });
  await run(FILES, { seeds: [site.url('/docs/')] });
  await run(FILES, { seeds: [site.url('/blog/')] });
  expect(Object.keys(records('pages.jsonl'))).toEqual(['/blog/']);
});

test('a destination that would fail stops the run before any request', async () => {
  const { site, folder, run } = await piped(star(1));
  writeFileSync(join(folder, 'file'), '');
  const closed = `127.0.0.1:${await freePort()}`;
  const cases: [object, string][] = [
    [part('to_blob', { directory: 'file/out' }), 'usage'],
    [part('jsonl', { file: '.' }), 'usage'],
    [part('pdf', { file: 'file/book.pdf' }), 'usage'],
    [part('meilisearch', { url: closed }), 'index'],
    [part('postgres', { database_url: `postgres://me:hunter2@${closed}/db` }), 'delivery'],
    [part('webhook', { url: `http://${closed}/hunter2` }), 'delivery'],
  ];
  for (const [action, code] of cases) {
    const message = expect.not.stringContaining('hunter2');
    await expect(run([{ actions: [action] }])).rejects.toMatchObject({ code, message });
  }
  expect(site.requests).toEqual([]);
});

test('two actions may not undo each other', async () => {
  const { run } = await piped(star(1));
  await expect(run([...FILES, ...FILES])).rejects.toThrow(/pipelines\[1\]\.actions\[0\] would undo what pipeline 1/);
});

test('a public-only job reaches no private database or webhook, and no file', async () => {
  const { run } = await piped(star(1));
  const mock = await serve({});
  let connections = 0;
  mock.server.on('connection', () => (connections += 1));
  const { port } = new URL(mock.origin);
  const attempt = (action: object) => run([{ actions: [action] }], { publicOnly: true });

  for (const host of ['127.0.0.1', 'localhost']) {
    await expect(attempt(part('webhook', { url: `http://${host}:${port}/` }))).rejects.toThrow('not a public address');
    const database = part('postgres', { database_url: `postgres://${host}:${port}/db` });
    await expect(attempt(database)).rejects.toThrow('not a public address');
  }
  const withFile = part('postgres', { database_url: `postgres://127.0.0.1:${port}/db?sslrootcert=root.pem` });
  await expect(attempt(withFile)).rejects.toThrow('no file or socket');
  expect(connections).toBe(0);
});

test('Meilisearch and PostgreSQL get what the conditions keep, and lose it only under the guard', async () => {
  const [meili, db] = await Promise.all([startMeili(), startPostgres()]);
  const { site, run } = await piped(star(13));
  const search = part('meilisearch', { url: meili.url, key: meili.key });
  const database = part('postgres', { database_url: db.url });
  const where = (text: string, actions = [search, database]) => [
    { steps: [part('condition', { text }), part('extractor', { kind: 'markdown' })], actions },
  ];
  const held = async () => [
    (await meili.documents()).map(({ url }) => pathOf(url)).sort(),
    (await db.query<{ url: string }>('SELECT url FROM crawled_pages JOIN urls ON url_id = id'))
      .map(({ url }) => pathOf(url))
      .sort(),
  ];

  await run(where('page'));
  expect(await db.query("SELECT FROM crawled_pages WHERE markdown LIKE '# Page%'")).toHaveLength(13);
  Object.assign(site.routes, { '/p2': page('Renamed'), '/p3': status(500) });
  const { deliveries } = await run(where('page'));
  expect(deliveries).toMatchObject([
    { action: 'meilisearch', status: 'delivered', pages: 12, removed: 1 },
    { action: 'postgres', status: 'delivered', pages: 12, removed: 1 },
  ]);
  const before = await held();
  expect(before[0]).toEqual(before[1]);
  expect(before[0]).toContain('/p3');

  expect((await run(where('renamed'))).status).toBe('refused');
  expect((await run(where('renamed', [database]))).problem).toContain('--force-prune');
  expect(await held()).toEqual(before);
  await run(where('renamed'), { forcePrune: true });
  expect(await held()).toEqual([['/p2'], ['/p2']]);
});

test('an action that fails is exit 3 and does not stop the others', async () => {
  const [meili, unnamed] = [await startMeili(), await serve({})];
  const { site, folder, manifest } = await piped(star(1));
  const { key } = await meili.call<{ key: string }>('POST', '/keys', {
    actions: ['*'],
    indexes: ['*'],
    expiresAt: null,
  });
  site.routes['/p1'] = async () => {
    await meili.call('DELETE', `/keys/${key}`);
    mkdirSync(join(folder, 'pages.jsonl'));
    return page('One');
  };
  const actions = [
    part('meilisearch', { url: meili.url, key }),
    part('jsonl', { file: 'pages.jsonl' }),
    part('pdf', { file: 'book.pdf', title: 'The handbook' }),
  ];
  writeFileSync(join(folder, 'job.json'), JSON.stringify(manifest([{ name: 'docs', actions }])));

  const { code, stdout, stderr } = await runCli(['run', 'job.json'], {
    cwd: folder,
    env: { MEILISEARCH_URL: unnamed.origin },
  });
  expect(code).toBe(3);
  expect(stdout).toMatch(
    /Deliveries of docs:\n.*FAILED: Meilisearch.*\n.*FAILED: .*pages\.jsonl\n.*2 pages to .*book\.pdf/,
  );
  expect(stdout).toContain('In the embedded index: 2 added');
  expect(stdout).not.toContain('In Meilisearch');
  expect(stderr).toMatch(/refuses the key.*Cannot write/s);
  expect((await readBook(join(folder, 'book.pdf'))).pages[0]?.text).toContain('The handbook');
  expect(unnamed.requests).toEqual([]);
});
