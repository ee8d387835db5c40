import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inflateRawSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { check, crawl, search } from '../../src/index.ts';
import type { PageDocument } from '../../src/model/document.ts';
import type { Filters } from '../../src/model/search.ts';
import { searchEmbedded } from '../../src/search/embedded-search.ts';
import type { ServedJob } from '../../src/service/schemas.ts';
import { Articles } from '../../src/store/articles.ts';
import { pack } from '../../src/store/packed.ts';
import { documentAt, openStore } from '../publish/documents.ts';
import { startApi } from '../service/api.ts';
import { runCli } from '../support/cli.ts';
import { tempDir } from '../support/temp.ts';
import { BLOG, DOCS, serveSample, TRIGGER, writeSample } from './sample.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
/** What released versions wrote. These folders never change. */
const RELEASED = readdirSync(HERE)
  .filter((name) => name.startsWith('format-'))
  .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));

type Column = keyof PageDocument | 'text_hash';

function copyOf(sample: string): { folder: string; dataDir: string } {
  const folder = tempDir();
  cpSync(resolve(HERE, sample), folder, { recursive: true });
  return { folder, dataDir: join(folder, 'data') };
}

function databasesIn(dataDir: string): Record<'index' | 'jobs' | 'run', string> {
  const [run = ''] = readdirSync(join(dataDir, 'runs')).filter((name) => name.endsWith('.db'));
  return { index: join(dataDir, 'index.db'), jobs: join(dataDir, 'jobs.db'), run: join(dataDir, 'runs', run) };
}

function query(file: string, sql: string): unknown[] {
  const db = new DatabaseSync(file);
  try {
    return db.prepare(sql).all();
  } finally {
    db.close();
  }
}

/** With no statement left to collect, the database closes at once, and its log is in the file. */
function makeNewer(file: string): void {
  const db = new DatabaseSync(file);
  db.exec('PRAGMA user_version = 1000');
  db.close();
}

describe.each(RELEASED)('%s', (sample) => {
  test('is searched, reported on and exported', async () => {
    const { folder, dataDir } = copyOf(sample);
    expect((await search({ query: 'oven', dataDir })).hits[0]).toMatchObject({
      url: `${DOCS}/guide`,
      title: 'Guide',
      section: { heading: 'Ovens', anchor: 'ovens' },
    });
    for (const words of ['creme brulee', '東京'])
      expect((await search({ query: words, dataDir })).hits).toMatchObject([{ title: 'Café' }]);

    const flags = ['--data-dir', dataDir, '--site', DOCS];
    const report = JSON.parse((await runCli(['report', '--json', ...flags])).stdout);
    expect(report.totals).toMatchObject({ indexed: 3, gone: 1 });
    expect(report.pages).toContainEqual(expect.objectContaining({ url: `${DOCS}/`, inlinks: 1, outlinks: 3 }));

    const lines = (await runCli(['export', 'jsonl', ...flags])).stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toContainEqual(
      expect.objectContaining({ url: `${DOCS}/guide`, description: 'How to bake', lang: 'en', version: '2' }),
    );
    await runCli(['export', 'markdown', '-o', 'out', ...flags], { cwd: folder });
    expect(readFileSync(join(folder, 'out', 'guide.md'), 'utf8')).toContain(
      '## Ovens\n\nHeat [the oven](index.md).\n\n```sh\nbake --now\n```',
    );
  });

  test('keeps its filters and its words for typos, and takes secondary text', async () => {
    const { dataDir } = copyOf(sample);
    const store = openStore(dataDir);
    store.put(documentAt('/new', { site: DOCS, secondary: 'Heat' }));
    const urlsFor = (text: string, filters: Filters): string[] =>
      searchEmbedded(dataDir, { text, limit: 10, ...filters }).hits.map(({ url }) => url);
    expect(urlsFor('haet', { site: DOCS, lang: 'en' })).toEqual([`${DOCS}/guide`, `${DOCS}/new`]);
    expect(urlsFor('heat', { version: '2' })).toEqual([`${DOCS}/guide`]);
    expect(urlsFor('heat', { lang: 'de' })).toEqual([]);
  });

  test('is crawled again with no page doubled, lost or rewritten', async () => {
    const { options } = await serveSample();
    const { targets } = await crawl({ ...options, seeds: [DOCS], dataDir: copyOf(sample).dataDir });
    expect(targets).toMatchObject([{ added: [], changed: [], removed: [] }]);
  });

  test('is cleared', async () => {
    const { dataDir } = copyOf(sample);
    expect(await runCli(['clear', '--yes', '--data-dir', dataDir])).toMatchObject({ code: 0 });
    expect((await search({ query: 'oven', dataDir })).hits).toEqual([]);
  });

  test('has an interrupted crawl that goes on', async () => {
    const { proxy, options } = await serveSample();
    const result = await crawl({ ...options, seeds: [BLOG], dataDir: copyOf(sample).dataDir, resume: true });
    expect(result).toMatchObject({ indexed: 3, complete: true });
    expect(proxy.hits(`${BLOG}/first`)).toBe(0);
  });

  test('has a job with its secret, its trigger and its run', async () => {
    const api = await startApi({ dataDir: copyOf(sample).dataDir });
    const { jobs } = await api.done<{ jobs: ServedJob[] }>('GET', '/v1/jobs?label=team=web');
    expect(jobs).toMatchObject([{ name: 'docs', last_run: { status: 'succeeded', counts: { indexed: 1 } } }]);
    const path = `/v1/jobs/${jobs[0]?.id}`;
    expect(await api.done('GET', `${path}/triggers`)).toMatchObject({ triggers: [TRIGGER] });
    expect(await api.done('GET', `/v1/runs/${jobs[0]?.last_run?.id}/pages`)).toMatchObject({
      pages: [{ outcome: 'indexed' }],
    });
    // A placeholder is accepted only while the job holds its secret.
    const job = await api.done<ServedJob>('GET', path);
    expect(JSON.stringify(job)).toContain('REDACTED-');
    expect((await api.call('PUT', path, job)).status).toBe(200);
  });

  test('has a baseline that still knows its finding, and a manifest that is valid', async () => {
    const [{ folder }, { options }] = [copyOf(sample), await serveSample()];
    expect(await check({ ...options, seeds: [DOCS], baseline: join(folder, 'baseline.json') })).toMatchObject({
      status: 'passed',
      known: [{ url: `${DOCS}/dead` }],
      mended: [],
    });
    expect(await runCli(['run', 'job.yml', '--validate'], { cwd: folder })).toMatchObject({ code: 0 });
  });
});

test('a Khmer word in a store of format 4 is found in mid-sentence', () => {
  const { dataDir } = copyOf('format-4');
  const body = { headings: [], sections: [], content: 'ខ្ញុំទៅសាលារៀនរាល់ថ្ងៃ។', secondary: null };
  const db = new DatabaseSync(databasesIn(dataDir).index);
  db.prepare('UPDATE documents SET body = ? WHERE url = ?').run(pack(body), `${DOCS}/guide`);
  db.close();
  expect(searchEmbedded(dataDir, { text: 'សាលារៀន', site: DOCS, limit: 10 }).hits).toMatchObject([
    { url: `${DOCS}/guide` },
  ]);
});

test.for(['format-1', 'format-3'])('%s keeps every field of its documents, and their articles', (sample) => {
  const { dataDir } = copyOf(sample);
  const rows = query(
    databasesIn(dataDir).index,
    'SELECT * FROM documents JOIN (SELECT id, article FROM articles) USING (id)',
  );
  const store = openStore(dataDir);
  expect(rows).toHaveLength(store.size(100));
  for (const row of rows as ({ article: Uint8Array } & Record<Column, string>)[]) {
    const { id, site, url, title, description, lang, content, hash, text_hash: textHash } = row;
    const [headings, sections, facets] = [row.headings, row.sections, row.facets].map((json) => JSON.parse(json));
    const same = { id, site, url, title, description, lang, content, hash, textHash };
    expect(store.document(id)).toEqual({ ...same, headings, sections, facets });
    expect(new Articles(store.db).get(id)).toEqual(JSON.parse(inflateRawSync(row.article).toString()));
  }
});

test('format-3 keeps the states of its documents', () => {
  const { dataDir } = copyOf('format-3');
  const rows = query(databasesIn(dataDir).index, 'SELECT * FROM crawl_states') as { id: string; state: string }[];
  const store = openStore(dataDir);
  expect(rows).toHaveLength(store.size(100));
  for (const { id, state } of rows) expect(store.crawlState(id)).toEqual(JSON.parse(state));
});

// It fails when a released migration is edited, and when a new one has no sample: see CONTRIBUTING.md.
test('the newest sample has the formats that this version writes', async () => {
  const written = process.env.WRITE_SAMPLE ? resolve(HERE, process.env.WRITE_SAMPLE) : tempDir();
  await writeSample(written);
  const formatsOf = (sample: string): unknown[] =>
    Object.values(databasesIn(copyOf(sample).dataDir)).flatMap((file) => [
      query(file, 'PRAGMA user_version'),
      query(file, 'SELECT sql FROM sqlite_schema ORDER BY name'),
    ]);
  expect(formatsOf(process.env.WRITE_SAMPLE ?? RELEASED.at(-1) ?? '')).toEqual(formatsOf(written));
});

test.for([
  ['index', ['search', 'oven', '--no-meili']],
  ['index', ['report']],
  ['index', ['export', 'jsonl']],
  ['index', ['clear', '--yes', '--site', DOCS]],
  ['index', [DOCS, '--no-meili']],
  ['run', [BLOG, '--no-meili', '--resume']],
] as const)('a newer %s database is refused by %j, and stays as it is', async ([name, args]) => {
  const [{ dataDir }, { proxy }] = [copyOf('format-1'), await serveSample()];
  const file = databasesIn(dataDir)[name];
  makeNewer(file);
  const before = readFileSync(file);
  const run = await runCli([...args, '--data-dir', dataDir], { env: { HTTP_PROXY: proxy.origin } });
  expect(run).toMatchObject({ code: 3, stderr: expect.stringContaining('written by a newer version of render-crawl') });
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('newer jobs are refused, and search goes on', async () => {
  const { dataDir } = copyOf('format-1');
  makeNewer(databasesIn(dataDir).jobs);
  const api = await startApi({ dataDir });
  expect(await api.call('GET', '/v1/jobs')).toMatchObject({
    status: 503,
    body: { error: expect.stringContaining('written by a newer version of render-crawl') },
  });
  expect(await api.done('GET', '/api/search?q=oven')).toMatchObject({ total: 1 });
});
