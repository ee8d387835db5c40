import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import type { LinkReport } from '../../src/model/link-graph.ts';
import { formatCsv } from '../../src/report/csv.ts';
import { readLinkReport } from '../../src/store/link-report.ts';
import { pathOf, star, subject } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { page, type Routes, redirect, serve, sitemap, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

function tangle(): Routes {
  return {
    '/': page('Home', { links: ['/', '/a', '/b', '/hub', '/hub#top', '/old', '/a-copy'] }),
    '/a': page('A', { links: ['/hub', '/missing'] }),
    '/a-copy': page('A', { links: ['/missing'] }),
    '/b': page('=1+1', { links: ['/old'] }),
    '/old': redirect('/hub'),
    '/hub': page('Hub'),
    '/lonely': page('Lonely', { links: ['/lonely', '/behind'] }),
    '/behind': page('Behind'),
    '/sitemap.xml': (req) =>
      sitemap(['/', '/hub', '/lonely', '/behind'].map((path) => `http://${req.headers.host}${path}`)),
  };
}

function byPath({ pages }: LinkReport): Record<string, LinkReport['pages'][number]> {
  return Object.fromEntries(pages.map((each) => [pathOf(each.url), each]));
}

test('counts each other page once, also through a redirect, and finds orphans and duplicates', async () => {
  const { site, dataDir, crawl } = await subject(tangle());
  await crawl();
  const report = readLinkReport(dataDir);

  expect(report.pages[0]?.url).toBe(site.url('/hub'));
  expect(byPath(report)).toMatchObject({
    '/': { inlinks: 0, outlinks: 5, depth: 0, orphan: false, title: 'Home', path: 'plain', change: 'added' },
    '/hub': { inlinks: 3, depth: 1 },
    '/missing': { inlinks: 2, depth: 2, outcome: 'gone', rule: 'status' },
    '/lonely': { inlinks: 0, depth: undefined, orphan: true },
    '/behind': { inlinks: 1, depth: undefined, orphan: false },
  });
  expect(report).toMatchObject({
    orphans: [site.url('/lonely')],
    redirects: [{ url: site.url('/old'), to: site.url('/hub'), inlinks: 2 }],
    duplicates: [{ url: site.url('/a-copy'), of: site.url('/a') }],
    hosts: [{ host: new URL(site.origin).host, pages: 9, indexed: 6, skipped: 2, gone: 1, failed: 0, orphans: 1 }],
  });
});

test('tells what the last run added, changed and removed', async () => {
  const { site, dataDir, crawl } = await subject(star(3));
  await crawl();
  Object.assign(site.routes, { '/p1': page('Other', { links: ['/new'] }), '/p2': status(404), '/new': page('New') });
  await crawl();
  await crawl({ dryRun: true });

  expect(readLinkReport(dataDir).lastRuns).toMatchObject([
    { complete: true, added: [site.url('/new')], changed: [site.url('/p1')], removed: [{ url: site.url('/p2') }] },
  ]);
});

test('a page that failed keeps the links that it was seen to have, and gets no others', async () => {
  const { site, dataDir, crawl } = await subject({
    ...star(2),
    '/p1': page('One', { links: ['/deep'] }),
    '/deep': page('Deep'),
  });
  await crawl();
  Object.assign(site.routes, {
    '/': page('Home', { links: ['/p1', '/never-read'] }),
    '/p1': status(500),
    '/never-read': status(500),
  });
  await crawl();

  expect(byPath(readLinkReport(dataDir))).toMatchObject({
    '/p1': { outcome: 'failed', outlinks: 1, change: 'kept' },
    '/never-read': { outcome: 'failed', outlinks: 0 },
    '/deep': { inlinks: 1, orphan: false },
  });
});

test('a redirect that leaves the crawl is listed without its query', async () => {
  const other = await serve({});
  const { dataDir, crawl } = await subject({ ...star(2), '/p2': redirect(other.url('/in?token=hunter2')) });
  await crawl();
  const report = readLinkReport(dataDir);
  expect(report.redirects).toMatchObject([{ to: other.url('/in') }]);
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test('names pages by their public URL', async () => {
  const { dataDir, crawl } = await subject(tangle(), { publicUrl: 'https://docs.example' });
  await crawl();
  expect(readLinkReport(dataDir, 'https://docs.example/')).toMatchObject({
    orphans: ['https://docs.example/lonely'],
    redirects: [{ url: 'https://docs.example/old', to: 'https://docs.example/hub' }],
  });
});

test('totals each host, counts links between them, and narrows to one site', async () => {
  const other = await serve(star(1));
  const { site, dataDir, crawl } = await subject({ ...star(2), '/p2': page('Two', { links: [other.url('/p1')] }) });
  await crawl({ seeds: [site.origin, other.origin] });

  const whole = readLinkReport(dataDir);
  expect(whole.hosts.map(({ pages }) => pages)).toEqual([3, 2]);
  expect(whole.pages[0]).toMatchObject({ url: other.url('/p1'), inlinks: 2 });
  expect(readLinkReport(dataDir, other.origin).totals.pages).toBe(2);
  expect(() => readLinkReport(dataDir, 'elsewhere')).toThrow(other.origin);
});

test('the command prints text, JSON and CSV', async () => {
  const { site, dataDir, crawl } = await subject(tangle());
  await crawl();
  const report = (...flags: string[]) => runCli(['report', '--no-meili', '--data-dir', dataDir, ...flags]);
  const [text, json, csv] = await Promise.all([report(), report('--json'), report('--csv')]);

  expect(text.stdout).toContain(`Links in  Outcome  Page\n       3  indexed  ${site.url('/hub')}\n`);
  expect(text.stdout).toContain(`linked from nowhere (1)\n  ${site.url('/lonely')}\n`);
  expect(text.stdout).toContain('6 added, 0 changed, 0 removed');
  expect(JSON.parse(json.stdout)).toEqual(readLinkReport(dataDir));
  const rows = parse<Record<string, string>>(csv.stdout, { columns: true });
  expect(rows).toHaveLength(9);
  expect(rows.find(({ url }) => url === site.url('/b'))).toMatchObject({ inlinks: '1', title: "'=1+1" });
});

test('the command says what is wrong with its input', async () => {
  const damaged = tempDir();
  writeFileSync(join(damaged, 'index.db'), 'no database '.repeat(100));
  const results = await Promise.all(
    [[], ['--json', '--csv'], ['--data-dir', damaged]].map((flags) => runCli(['report', ...flags])),
  );
  expect(results).toMatchObject([
    { code: 2, stdout: '', stderr: expect.stringContaining('No crawl is stored') },
    { code: 2, stdout: '', stderr: expect.stringContaining('cannot be used with') },
    { code: 3, stdout: '', stderr: expect.stringContaining('is damaged') },
  ]);
});

test.for([
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['\t@SUM(A1)', "' @SUM(A1)"],
  ['a;=B1', "a;'=B1"],
  ['say "hi",\r\n=B1', 'say "hi",  =B1'],
  ['1 + 1 = 2', '1 + 1 = 2'],
])('the cell %j is no formula', ([text, cell]) => {
  expect(parse(formatCsv([[text, -1, undefined]]))).toEqual([[cell, '-1', '']]);
});
