import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { databaseAddress } from '../../src/export/postgres/client-config.ts';
import { checkPostgres, type PostgresExport, writePostgres } from '../../src/export/postgres/write-postgres.ts';
import { withStoredPages } from '../../src/export/stored-pages.ts';
import { databaseUrl } from '../../src/job/database-url.ts';
import { LIBRARY } from '../../src/job/front-end.ts';
import { chooseSites } from '../../src/store/choose-sites.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { numbered, pathOf, star, subject } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { type Postgres, startPostgres } from '../support/postgres.ts';
import { after, page, redirect, status, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

function exportTo(url: string, dataDir: string, options: Partial<PostgresExport> = {}) {
  const sites = chooseSites(dataDir, undefined);
  return withStoredPages(dataDir, sites, (pages) =>
    writePostgres({ url, dataDir, sites, pages, forcePrune: false, ...options }),
  );
}

async function byPath(db: Postgres, value: string, from = 'urls'): Promise<Record<string, unknown>> {
  const rows = await db.query<{ url: string; value: unknown }>(`SELECT url, ${value} AS value FROM ${from}`);
  return Object.fromEntries(rows.map((row) => [pathOf(row.url), row.value]));
}

const PAGES = 'crawled_pages JOIN urls ON crawled_pages.url_id = urls.id';
const LINKED = `ARRAY(SELECT substring(t.url FROM '/[^/]*$') FROM links JOIN urls t ON t.id = to_url_id
  WHERE from_url_id = urls.id ORDER BY 1)`;

test('the command fills the four tables, and later brings them in step', async () => {
  const db = await startPostgres();
  const { site, dataDir, crawl } = await subject({
    '/robots.txt': text('User-agent: *\nDisallow: /secret'),
    '/': page('Home', { links: ['/a', '/b', '/dead', '/moved', '/secret'] }),
    '/a': page('Alpha', { body: `<h2>It's "quoted", {b}\\</h2>`, links: ['/b'] }),
    '/b': page('Beta'),
    '/moved': redirect('/a', 301),
  });
  await crawl();
  const run = await runCli(['export', 'postgres', '--data-dir', dataDir], { env: { DATABASE_URL: db.url } });
  expect(run).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/^Exported 3 pages to PostgreSQL/) });

  expect(await byPath(db, 'title', PAGES)).toEqual({ '/': 'Home', '/a': 'Alpha', '/b': 'Beta' });
  expect((await byPath(db, 'headings', PAGES))['/a']).toEqual(['Alpha', `It's "quoted", {b}\\`]);
  expect(await byPath(db, "concat_ws(': ', status, reason)")).toEqual({
    '/': 'DONE',
    '/a': 'DONE',
    '/b': 'DONE',
    '/dead': expect.stringMatching(/^FAILED: .*404/),
    '/moved': expect.stringMatching(/^DONE: .*redirect/),
    '/secret': expect.stringMatching(/^FAILED: .*robots\.txt/),
  });
  expect(await byPath(db, LINKED)).toMatchObject({ '/': ['/a', '/b', '/dead', '/moved', '/secret'], '/a': ['/b'] });
  expect(await db.query('SELECT * FROM domain_stats')).toMatchObject([
    { domain: new URL(site.origin).host, total_urls: 6, done: 4, failed: 2, pending: 0, pages: 3 },
  ]);

  const ids = await byPath(db, 'id');
  site.routes['/'] = page('Home', { links: ['/a', '/c'] });
  site.routes['/a'] = page('Alpha again');
  site.routes['/c'] = page('Gamma');
  // The first run holds /a, which has lost its text and its link.
  await crawl();
  await crawl();
  expect(await exportTo(db.url, dataDir)).toMatchObject({ written: 2, unchanged: 1, removed: 1 });
  expect(await byPath(db, 'id')).toEqual({ '/': ids['/'], '/a': ids['/a'], '/c': expect.any(String) });
  expect(await byPath(db, LINKED)).toEqual({ '/': ['/a', '/c'], '/a': [], '/c': [] });

  const versions = await byPath(db, 'urls.xmin::text || crawled_pages.xmin', PAGES);
  await exportTo(db.url, dataDir);
  expect(await byPath(db, 'urls.xmin::text || crawled_pages.xmin', PAGES)).toEqual(versions);
});

test('sites share a database, and an export that fails halfway leaves nothing', async () => {
  const db = await startPostgres();
  const [one, two] = [await subject(star(1)), await subject(star(2))];
  await Promise.all([one.crawl(), two.crawl()]);
  await Promise.all([exportTo(db.url, one.dataDir), exportTo(db.url, two.dataDir)]);
  expect(await db.query('SELECT pages FROM domain_stats ORDER BY 1')).toEqual([{ pages: 2 }, { pages: 3 }]);

  one.site.routes = star(4);
  await one.crawl();
  await db.query('ALTER TABLE domain_stats ADD CHECK (pages < 5)');
  await expect(exportTo(db.url, one.dataDir)).rejects.toMatchObject({ code: 'delivery' });
  expect(await db.query('SELECT count(*)::integer FROM urls')).toEqual([{ count: 5 }]);
});

test('a data directory that starts empty removes only on evidence', async () => {
  const db = await startPostgres();
  const { site, dataDir, crawl } = await subject(star(14));
  async function fromScratch(options = {}, forcePrune = false) {
    const fresh = tempDir();
    await crawl({ dataDir: fresh, ...options });
    return exportTo(db.url, fresh, { forcePrune });
  }
  await crawl();
  await exportTo(db.url, dataDir);

  expect(await fromScratch({ maxPages: 2 })).toMatchObject({ removed: 0 });
  site.routes['/'] = page('Home', { links: numbered(13) });
  site.routes['/p1'] = status(500);
  expect(await fromScratch()).toMatchObject({ removed: 0 });
  expect(await byPath(db, 'status', PAGES)).toMatchObject({
    '/p1': 'FAILED',
    '/p2': 'DONE',
    '/p14': expect.any(String),
  });

  site.routes['/p1'] = status(404);
  expect(await fromScratch()).toMatchObject({ removed: 2 });

  site.routes = star(0);
  await expect(fromScratch()).rejects.toMatchObject({
    code: 'refused',
    message: expect.stringContaining('12 of the 13'),
  });
  expect(await fromScratch({}, true)).toMatchObject({ removed: 12 });
});

test('what a cap left is PENDING, and FETCHING while a crawl goes on with it', async () => {
  const db = await startPostgres();
  const { site, dataDir, crawl } = await subject(star(1));
  await crawl({ maxPages: 1 });
  await exportTo(db.url, dataDir);
  expect(await byPath(db, 'status')).toEqual({ '/': 'DONE', '/p1': 'PENDING' });

  const exported = site.requested(({ path }) => path === '/p1').then(() => exportTo(db.url, dataDir));
  site.routes['/p1'] = after(exported, page('One'));
  await crawl({ resume: true });
  expect(await byPath(db, 'status')).toEqual({ '/': 'DONE', '/p1': 'FETCHING' });
});

test('NUL, half a surrogate pair and a URL too long for a B-tree are stored', async () => {
  const db = await startPostgres();
  const long = `/${Array.from({ length: 110 }, () => crypto.randomUUID()).join('')}`;
  const { site, dataDir, crawl } = await subject({ '*': page('Home') });
  await crawl({ seeds: [site.url('/start')] });
  const sites = [site.origin];
  const store = openPublishedStore(dataDir);
  for (const home of [...store.documents(sites)]) {
    store.put({ ...home, id: 'long', url: site.url(long), headings: ['a\0b\ud800'] });
  }
  store.close();

  await exportTo(db.url, dataDir, { extrasOf: () => ({ fields: { price: ['1\0'] } }) });
  expect(await db.query(`SELECT headings, fields FROM ${PAGES} WHERE url = $1`, [site.url(long)])).toEqual([
    { headings: ['a b\ufffd'], fields: { price: ['1 '] } },
  ]);
});

test("somebody else's table is refused, and a schema gets around it", async () => {
  const db = await startPostgres();
  const { dataDir, crawl } = await subject(star(1));
  await crawl();
  await db.query("CREATE TABLE links (note text); INSERT INTO links VALUES ('mine')");
  await expect(exportTo(db.url, dataDir)).rejects.toThrow(/a table "links" that render-crawl did not make/);

  await exportTo(`${db.url}?schema=My%20"crawl`, dataDir);
  expect(await db.query('SELECT * FROM "My ""crawl".crawled_pages')).toHaveLength(2);
  expect(await db.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).toEqual([
    { tablename: 'links' },
  ]);
  expect(await db.query('SELECT * FROM links')).toEqual([{ note: 'mine' }]);
});

test('the check changes nothing, and says what is wrong without the password', async () => {
  const db = await startPostgres();
  const check = (url: string): Promise<string> => checkPostgres({ url }, false).catch(({ message }: Error) => message);
  expect(await check(db.url)).toMatch(/^PostgreSQL database "postgres" at 127\.0\.0\.1:\d+$/);
  expect(await db.query("SELECT to_regclass('urls') AS found")).toEqual([{ found: null }]);

  await db.query("CREATE USER reader PASSWORD 'hunter2'; REVOKE CREATE ON SCHEMA public FROM public");
  const as = (login: string): string => db.url.replace(/\/\/.*@/, `//${login}@`);
  expect(await check(as('reader:hunter2'))).toMatch(/permission denied.*Grant/);
  expect(await check(as('hunter3:hunter3'))).toMatch(/authentication failed for user "\*\*\*"/);
  expect(await check(as('crawler'))).toMatch(/asks for a password/);
  expect(await check(`${db.url}2`)).toMatch(/does not exist\. Create it/);
  expect(await check(`${db.url}?sslmode=require`)).toMatch(/offers no TLS/);
  expect(await check(`${db.url}?sslmode=yes`)).toMatch(/sslmode must be one of/);
});

test('sslmode means what it means to psql', async () => {
  const command = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=db.example -keyout - -out -';
  const pem = execFileSync('openssl', command.split(' '), { stdio: 'pipe', encoding: 'utf8' });
  const db = await startPostgres({ cert: pem, key: pem });
  const file = join(tempDir(), 'root.pem');
  writeFileSync(file, pem);
  const root = `sslrootcert=${encodeURIComponent(file)}`;
  const check = (query: string): Promise<string> => checkPostgres({ url: `${db.url}?${query}` }, true);

  await check('sslmode=require&channel_binding=require&pgbouncer=true');
  await check(`sslmode=verify-ca&${root}`);
  await expect(check(`sslmode=verify-full&${root}`)).rejects.toThrow(/for another host/);
  await expect(check('sslmode=verify-full')).rejects.toThrow(/not trusted.*sslrootcert/);
  await expect(check('sslrootcert=system')).rejects.toThrow(/not trusted/);
});

test.for([
  'mysql://u:hunter2@h/d',
  'postgres://u:1/hunter2@h/d',
  'postgres://u:1#hunter2@h',
  'postgres://u:?hunter2@h',
])('%s is refused and not repeated', (url) =>
  expect(() => databaseUrl(url, LIBRARY)).toThrow(/^databaseUrl must have the form (?!.*hunter2)/),
);

test.for([
  [
    'postgresql://u.ref:a@b%2Fc@[::1]:6543/my%20db',
    { user: 'u.ref', host: '::1', port: 6543, database: 'my db' },
    'a@b/c',
  ],
  ['postgres://u:100%@/d?host=/run/postgresql', { user: 'u', host: '/run/postgresql', port: 5432 }, '100%'],
] as const)('%s is read', ([url, config, password]) => {
  expect(databaseAddress(databaseUrl(url, LIBRARY))).toMatchObject({ config, password });
});
