import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeJsonl } from '../../src/export/jsonl.ts';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import { documentAt, openStore, publish, SITE, sentences } from '../publish/documents.ts';
import { tempDir } from '../support/temp.ts';

test('writes one line for each page of those sites, by URL, with facets as fields', async () => {
  const [dataDir, file] = [tempDir(), join(tempDir(), 'new', 'pages.jsonl')];
  const { facets, ...long } = documentAt('/b', { content: sentences(9000), facets: { version: '2', id: 'no' } });
  const documents = [{ ...long, facets }, documentAt('/a'), documentAt('/c', { site: 'other' })];
  await publish(embeddedTarget(openStore(dataDir)), documents);

  expect(await writeJsonl(file, dataDir, [SITE])).toBe(2);
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  expect(lines.map((line): unknown => JSON.parse(line))).toEqual([
    expect.objectContaining({ url: `${SITE}/a` }),
    { ...long, version: '2' },
  ]);
});

test('with no store it empties the file and creates no store', async () => {
  const [dataDir, file] = [join(tempDir(), 'none'), join(tempDir(), 'pages.jsonl')];
  writeFileSync(file, 'old');
  expect(await writeJsonl(file, dataDir, [SITE])).toBe(0);
  expect([readFileSync(file, 'utf8'), existsSync(dataDir)]).toEqual(['', false]);
});

test('a damaged store leaves the old file as it was', async () => {
  const [dataDir, out] = [tempDir(), tempDir()];
  const store = openStore(dataDir);
  await publish(embeddedTarget(store), [documentAt('/a', { content: sentences(9000) })]);
  store.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  store.close();
  const database = join(dataDir, 'index.db');
  writeFileSync(database, readFileSync(database).fill(0xff, 80_000));
  writeFileSync(join(out, 'pages.jsonl'), 'old');

  await expect(writeJsonl(join(out, 'pages.jsonl'), dataDir, [SITE])).rejects.toThrow(/damaged/);
  expect(readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'))).toEqual(['old']);
});

test('a path that cannot be written is named', async () => {
  const folder = tempDir();
  await expect(writeJsonl(folder, tempDir(), [SITE])).rejects.toThrow(`Cannot write ${folder}`);
});
