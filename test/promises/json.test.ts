import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CrawlEvent, crawl } from '../../src/index.ts';
import { startApi } from '../service/api.ts';
import { runCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { app, page, redirect, serve, sitemap, status, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { expectPromisesKept, factsOfValue } from './facts.ts';

const GUIDE = page('Guide', {
  head: '<meta name="docsearch:version" content="2">',
  body: '<h2 id="a">Ovens</h2><p>Heat an oven.</p><h2 id="b">Trays</h2><p>Put it in the oven.</p><footer>By Anne</footer>',
});

/** Something for every list of every result. */
async function serveEverything() {
  const site = await serve({
    '/': page('Home', { links: ['/guide', '/copy-of-guide', '/moved', '/old', '/flaky', '/throws', '/barred'] }),
    '/robots.txt': text('User-agent: *\nDisallow: /barred'),
    '/guide': GUIDE,
    '/copy-of-guide': GUIDE,
    '/moved': redirect('/guide'),
    '/old': page('Old'),
    '/flaky': page('Flaky'),
    '/throws': app('Throws', `main.innerHTML = '<h1>Throws</h1><p>Soon.</p>'; throw new Error('broken');`),
    '/orphan': page('Orphan'),
    '/sitemap.xml': () => sitemap([site.url('/orphan')]),
  });
  return site;
}

test('what is printed, served and stored as JSON keeps its fields', async () => {
  const [site, meili, cwd] = [await serveEverything(), await startMeili(), tempDir()];
  const facts: string[] = [];
  async function note(name: string, args: string[]): Promise<void> {
    const { stdout, stderr } = await runCli([...args, '--json'], { cwd });
    expect(stdout, stderr).toMatch(/^\{/);
    facts.push(...factsOfValue(`${name} `, JSON.parse(stdout)));
  }
  const index = ['--meili-url', meili.url, '--meili-key', meili.key];
  const seed = [site.url(), '--max-retries', '0'];

  await note('crawl', [...seed, ...index, '--expect', 'oven=/guide', '--jsonl', 'pages.jsonl']);
  const lines = readFileSync(join(cwd, 'pages.jsonl'), 'utf8').trim().split('\n');
  facts.push(...lines.flatMap((line) => factsOfValue('jsonl ', JSON.parse(line))));
  facts.push(...(await meili.documents()).flatMap((record) => factsOfValue('meilisearch ', record)));

  Object.assign(site.routes, { '/old': status(410), '/flaky': status(500), '/orphan': page('Changed') });
  await note('crawl', [...seed, '--no-meili']);
  await note('search', ['search', 'ovem', '--no-meili']);
  await note('report', ['report']);
  await note('explain', ['explain', site.url('/moved')]);
  await note('explain', ['explain', site.url('/')]);

  const api = await startApi({ dataDir: join(cwd, '.render-crawl') });
  for (const path of ['/api/search?q=oven', '/api/search/index', '/api/map/pages', '/healthz'])
    facts.push(...factsOfValue(`${path.replace(/\?.*/, '')} `, await api.done('GET', path)));
  await api.close();

  const findings = [
    { rule: 'broken-link', subject: '/old' },
    { rule: 'broken-link', subject: '/mended' },
  ];
  writeFileSync(join(cwd, 'known.json'), JSON.stringify({ version: 1, findings }));
  await note('check', ['check', ...seed, '--baseline', 'known.json']);

  const seeds = [{ kind: 'static_list', params: { urls: [site.url('/guide')] } }];
  const pipelines = [{ name: 'files', actions: [{ kind: 'to_blob' }] }];
  writeFileSync(join(cwd, 'job.json'), JSON.stringify({ name: 'job', config: { seeds, pipelines } }));
  await note('run --validate', ['run', 'job.json', '--validate']);
  await note('crawl', ['run', 'job.json', '--max-depth', '0', '--revisit', '1d']);
  await note('clear', ['clear', '--yes']);

  const events: CrawlEvent[] = [];
  await crawl({ seeds: [site.url()], dataDir: tempDir(), maxRetries: 0, maxDepth: 0, onEvent: (e) => events.push(e) });
  facts.push(...events.flatMap((event) => factsOfValue(`event ${event.type} `, event)));

  // The keys of `awaited` are whatever kinds of work the page had.
  await expectPromisesKept(
    'json',
    facts.filter((fact) => !fact.includes('.awaited.')),
  );
});
