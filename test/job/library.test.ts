import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CrawlEvent, check, crawl, explain, RenderCrawlError, runManifest, search } from '../../src/index.ts';
import { hang, html, page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

test('what crawl indexes, search finds and explain accounts for', async () => {
  const site = await serve({ '/': page('Home', { links: ['/a'] }), '/a': page('Timeouts') });
  const dataDir = tempDir();
  const events: CrawlEvent[] = [];

  const result = await crawl({
    seeds: [site.origin],
    render: 'never',
    dataDir,
    onEvent: (event) => events.push(event),
  });
  expect(result).toMatchObject({ status: 'published', indexed: 2 });
  expect(events.filter(({ type }) => type === 'page')).toHaveLength(2);
  expect((await search({ query: 'timeouts', dataDir })).hits).toMatchObject([{ url: site.url('/a') }]);
  expect(await explain({ url: site.url('/a'), render: 'never', dataDir })).toMatchObject({
    page: { title: 'Timeouts' },
  });
});

test('explain judges a link as the crawl does, without the parameters that are stripped', async () => {
  const site = await serve({ '/': page('Home', { links: ['/a?view=list'] }) });
  const options = { url: site.url(), render: 'never' as const, exclude: ['view='], dataDir: tempDir() };
  expect((await explain(options)).page?.links[0]?.refusal).toBeDefined();
  expect((await explain({ ...options, sanitize: { stripParams: ['view'] } })).page?.links[0]?.refusal).toBeUndefined();
});

test('runManifest delivers as the pipelines say', async () => {
  const site = await serve({ '/': page('Home') });
  const file = join(tempDir(), 'pages.jsonl');
  const result = await runManifest(
    { name: 'docs', config: { pipelines: [{ actions: [{ kind: 'jsonl', params: { file } }] }] } },
    { seeds: [site.origin], render: 'never', dataDir: tempDir() },
  );
  expect(result.deliveries).toMatchObject([{ destination: file, status: 'delivered', pages: 1 }]);
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ title: 'Home' });
});

test('an aborted crawl rejects with the reason of its signal', async () => {
  const site = await serve({ '/': hang() });
  const controller = new AbortController();
  const reason = new Error('enough');
  const crawling = crawl({ seeds: [site.origin], render: 'never', dataDir: tempDir(), signal: controller.signal });
  await site.requested(({ path }) => path === '/');
  controller.abort(reason);
  await expect(crawling).rejects.toBe(reason);
});

test('a bad option rejects and does not throw', async () => {
  await expect(crawl({ seeds: [] })).rejects.toBeInstanceOf(RenderCrawlError);
});

test.for([{ expect: ['a=/'] }, { format: 'docsearch' }, { revisit: '1d' }])(
  'check refuses %o, which is about an index',
  async (option) => {
    await expect(check({ seeds: ['localhost'], ...option })).rejects.toThrow(/^There is no option/);
  },
);

test('search narrows by language and version', async () => {
  const edition = (lang: string, version: string) =>
    html(`<html lang="${lang}"><meta name="docsearch:version" content="${version}"><main><p>Rockets ${lang} ${version}</p>
      <a href="/de">de</a> <a href="/old">old</a></main>`);
  const site = await serve({ '/': edition('en', '2'), '/de': edition('de', '2'), '/old': edition('en', '1') });
  const dataDir = tempDir();
  await crawl({ seeds: [site.url('/')], dataDir, render: 'never' });

  const found = async (filters: object) =>
    (await search({ query: 'rockets', dataDir, ...filters })).hits.map(({ url }) => url);

  expect(await found({ lang: 'de' })).toEqual([site.url('/de')]);
  expect(await found({ lang: 'en', version: '1' })).toEqual([site.url('/old')]);
});
