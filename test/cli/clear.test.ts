import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newId } from '../../src/service/new-id.ts';
import { lockSites } from '../../src/store/locks.ts';
import { publishedSites } from '../../src/store/published-graph.ts';
import { storedRuns } from '../../src/store/run-graph.ts';
import { RunStore } from '../../src/store/run-store.ts';
import { star, subject } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { startPostgres } from '../support/postgres.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const sitesIn = (dataDir: string): string[] => publishedSites(dataDir).map(({ site }) => site);

test('it removes nothing unasked or under a lock, and then one site or all', async () => {
  const { site, dataDir, crawl } = await subject({ ...star(3), '/p1': page('Zanzibar') });
  const other = await serve(star(3));
  await crawl({ maxPages: 3 });
  await crawl({ seeds: [other.origin], maxPages: 2 });
  writeFileSync(join(dataDir, 'runs', 'notes.db'), 'mine');
  const clear = (...flags: string[]) => runCli(['clear', '--data-dir', dataDir, ...flags]);

  expect(await clear()).toMatchObject({ code: 2, stderr: expect.stringMatching(/\(3 pages\).*add --yes/s) });
  expect(await clear('--yes', '--site', 'elsewhere')).toMatchObject({ code: 2 });
  const lock = lockSites(dataDir, [other.origin]);
  expect(await clear('--yes')).toMatchObject({ code: 1, stderr: expect.stringContaining('Another run') });
  expect(sitesIn(dataDir)).toHaveLength(2);

  expect(await clear('--yes', '--site', site.url('/'))).toMatchObject({ code: 0 });
  lock.release();
  expect(sitesIn(dataDir)).toEqual([other.origin]);
  expect(storedRuns(dataDir).map(({ sites }) => sites)).toEqual([[other.origin]]);
  expect(readFileSync(join(dataDir, 'index.db'), 'latin1')).not.toMatch(/anzibar/);

  new RunStore(dataDir, newId('run'), false).close();
  expect((await clear('--yes')).stdout).toMatch(/\(2 pages\)\n.*1 unfinished crawl/);
  expect([sitesIn(dataDir), readdirSync(join(dataDir, 'runs'))]).toEqual([[], ['notes.db']]);
  expect((await crawl()).targets[0]?.added).toHaveLength(4);
});

test("a damaged store goes, and a stranger's file of that name stays", async () => {
  const { dataDir, crawl } = await subject(star(1));
  const project = tempDir();
  for (const dir of [dataDir, project]) writeFileSync(join(dir, 'index.db'), 'not a database '.repeat(500));
  await expect(crawl()).rejects.toThrow('render-crawl clear');

  for (const dir of [dataDir, project]) expect((await runCli(['clear', '-y', '--data-dir', dir])).code).toBe(0);
  expect((await crawl()).indexed).toBe(2);
  expect(existsSync(join(project, 'index.db'))).toBe(true);
});

test('only a flag reaches PostgreSQL and Meilisearch, and only our part of them', async () => {
  const [db, meili] = await Promise.all([startPostgres(), startMeili()]);
  const { site, dataDir, crawl } = await subject(star(1), { meiliUrl: meili.url, meiliKey: meili.key });
  const other = await serve(star(2));
  await crawl({ seeds: [site.origin, other.origin] });
  await meili.call('POST', '/indexes/pages/documents', [{ id: 'theirs', site: site.origin }]);
  const env = { DATABASE_URL: db.url, MEILISEARCH_URL: meili.url, MEILISEARCH_API_KEY: meili.key };
  const run = (...args: string[]) => runCli([...args, '--data-dir', dataDir], { env });
  const counts = async () => [(await db.query('SELECT FROM urls')).length, (await meili.documents()).length];
  await run('export', 'postgres');

  await run('clear', '--yes');
  expect(await counts()).toEqual([5, 6]);
  await run('clear', '--yes', '--postgres', '--meilisearch', '--site', site.origin);
  expect(await counts()).toEqual([3, 4]);
  const envFile = join(tempDir(), '.env');
  writeFileSync(
    envFile,
    Object.entries(env)
      .map(([name, value]) => `${name}='${value}'\n`)
      .join(''),
  );
  await runCli(['clear', '--yes', '--postgres', '--meilisearch', '--data-dir', dataDir, '--env-file', envFile]);
  expect(await meili.documents()).toMatchObject([{ id: 'theirs' }]);
  expect(await db.query('SELECT site FROM urls UNION SELECT site FROM domain_stats')).toEqual([]);
});
