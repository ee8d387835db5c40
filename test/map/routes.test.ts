import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { MapUpdate } from '../../src/model/crawl-map.ts';
import type { PageRecord } from '../../src/model/page-record.ts';
import { mapRoutes } from '../../src/server/map-routes.ts';
import { openDatabase } from '../../src/store/database.ts';
import { peek } from '../../src/store/peek.ts';
import { RunStore } from '../../src/store/run-store.ts';
import { pathOf, star, subject } from '../crawl/harness.ts';
import { page } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const ORIGIN = 'http://site.example';
const INDEXED = { kind: 'indexed' } as const;

/** Polls as the page does. */
function client(dataDir: string): (source?: string) => Promise<MapUpdate> {
  const routes = mapRoutes(dataDir);
  let last = { edition: '', revision: 0 };
  return async (source = '') => {
    const query = new URLSearchParams({ source, edition: last.edition, since: String(last.revision) });
    const update = (await (await routes.request(`/pages?${query}`)).json()) as MapUpdate;
    last = update;
    return update;
  };
}

function record(path: string, more: Partial<PageRecord> = {}): PageRecord {
  return { key: ORIGIN + path, url: ORIGIN + path, depth: path === '/' ? 0 : 1, ...more };
}

function startRun(dataDir: string, linkOrigin = ORIGIN): RunStore {
  const run = new RunStore(dataDir, 'run', false);
  onTestFinished(() => run.close());
  const links = [`${linkOrigin}/a`, `${linkOrigin}/b`];
  run.save([record('/', { outcome: INDEXED }), record('/a'), record('/b')], [{ key: `${ORIGIN}/`, links }]);
  return run;
}

test('an empty data directory has no crawl, and stays empty', async () => {
  const dataDir = tempDir();
  expect(await client(dataDir)()).toMatchObject({ sources: [], pages: [] });
  expect(readdirSync(dataDir)).toEqual([]);
});

test.for([ORIGIN, 'https://public.example'])('a run that links to %s is followed by its news alone', async (origin) => {
  const dataDir = tempDir();
  const [run, poll] = [startRun(dataDir, origin), client(dataDir)];
  expect(await poll()).toMatchObject({
    source: { name: ORIGIN, state: 'running' },
    pages: [{ outcome: 'indexed', outlinks: 2 }, { outcome: 'waiting', parent: 0, inlinks: 1 }, { id: 2 }],
  });
  expect((await poll()).pages).toEqual([]);

  run.save([record('/a', { outcome: INDEXED }), record('/c')], [{ key: `${ORIGIN}/a`, links: [`${origin}/c`] }]);
  expect((await poll()).pages).toMatchObject([
    { id: 1, outcome: 'indexed' },
    { id: 3, parent: 1, depth: 2 },
  ]);

  run.unsettle([record('/a')]);
  expect((await poll()).pages[0]).toMatchObject({ id: 1, outcome: 'waiting', outlinks: 0 });
});

test('a run is unfinished once it has closed or fallen silent, and a new one replaces it', async () => {
  const dataDir = tempDir();
  const [run, poll] = [startRun(dataDir), client(dataDir)];
  const { edition } = await poll();
  run.close();
  expect(await poll()).toMatchObject({ edition, source: { state: 'unfinished' } });

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
  onTestFinished(() => void vi.useRealTimers());
  startRun(dataDir);
  const again = await poll();
  expect([again.source?.state, again.edition === edition]).toEqual(['running', false]);
  vi.setSystemTime(Date.now() + 60_000);
  expect((await poll()).source?.state).toBe('unfinished');
});

test('the published crawl comes before what a capped or a broken run has left, and follows the next one', async () => {
  const { site, dataDir, crawl } = await subject(star(3));
  const poll = client(dataDir);
  await crawl({ maxPages: 2 });
  writeFileSync(join(dataDir, 'runs', 'broken.db'), 'no database');
  const capped = await poll();
  expect(capped.sources.map(({ state }) => state)).toEqual(['published', 'unfinished']);
  expect(capped.lastRuns).toMatchObject([{ complete: false }]);
  expect((await poll(capped.sources[1]?.id)).pages.filter(({ outcome }) => outcome === 'waiting')).toHaveLength(2);

  site.routes['/p3'] = page('Three', { links: ['/p1'] });
  await crawl();
  const whole = await poll(capped.sources[1]?.id);
  expect(whole.sources).toHaveLength(1);
  expect(Object.fromEntries(whole.pages.map(({ url, inlinks }) => [pathOf(url), inlinks]))).toEqual({
    '/': 0,
    '/p1': 2,
    '/p2': 1,
    '/p3': 1,
  });
});

test('links are given for a page of a known edition only', async () => {
  const dataDir = tempDir();
  startRun(dataDir);
  const routes = mapRoutes(dataDir);
  const { edition } = (await (await routes.request('/pages')).json()) as MapUpdate;
  expect(await (await routes.request(`/links?edition=${edition}&id=1`)).json()).toEqual({ linksIn: [0], linksOut: [] });

  const bad = [
    `/links?edition=${edition}&id=3`,
    '/links?edition=old&id=1',
    `/links?edition=${edition}`,
    '/pages?since=-1',
  ];
  expect(await Promise.all(bad.map(async (path) => (await routes.request(path)).status))).toEqual([404, 404, 400, 400]);
});

test('a reader leaves no connection behind', () => {
  const file = join(tempDir(), 'peeked.db');
  const migrations = ['CREATE TABLE t (n); INSERT INTO t VALUES (1), (2)'];
  const writer = openDatabase(file, migrations);
  onTestFinished(() => writer.close());
  expect(peek(file, migrations, (select) => select('n', 'FROM t WHERE n > argument()', 1))).toEqual([[2]]);
  // SQLite gives up its log only for a connection that is alone.
  writer.exec('PRAGMA busy_timeout = 0');
  expect(writer.prepare('PRAGMA journal_mode = DELETE').get()).toEqual({ journal_mode: 'delete' });
});
