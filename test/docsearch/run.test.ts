import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { CrawlResult } from '../../src/index.ts';
import { numbered, pageRequests, star } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { type Meili, startMeili } from '../support/meili.ts';
import type { Finished } from '../support/process.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { recordsIn, textsIn } from './records.ts';

const SELECTORS = { lvl0: 'h1', text: { selector: '//main/p', type: 'xpath' } };

/** Runs configs in one folder, so that they share a data directory. */
function runner(meili: Meili): (config: object, ...flags: string[]) => Promise<Finished & { result: CrawlResult }> {
  const cwd = tempDir();
  const env = { MEILISEARCH_HOST_URL: meili.url, MEILISEARCH_API_KEY: meili.key };
  return async (config, ...flags) => {
    writeFileSync(join(cwd, 'config.json'), JSON.stringify({ index_uid: 'docs', selectors: SELECTORS, ...config }));
    const run = await runCli(['run', 'config.json', '--json', ...flags], { cwd, env });
    return { ...run, result: JSON.parse(run.stdout) as CrawlResult };
  };
}

test('a config sets the scope, the records and the settings', async () => {
  const meili = await startMeili();
  const versioned = (version: string): string =>
    page('Install', { head: `<meta name="docs-scraper:version" content="${version}">` });
  const site = await serve({
    '/docs/': page('Docs', {
      links: ['/docs/a', '/docs/a/', '/docs/v1', '/docs/v2', '/docs/old', '/docs/draft', '/blog'],
    }),
    '/docs/a': page('A', { head: '<meta name="docs-scraper:url" content="javascript:x">' }),
    '/docs/a/': page('A', { head: '<meta name="docs-scraper:url" content="javascript:x">' }),
    '/docs/v1': versioned('1.10'),
    '/docs/v2': versioned('2'),
    '/docs/draft': page('Unfinished work'),
    '/docs/unlinked': page('Unlinked'),
    '/map.txt': (_, res) => res.end(`${site.url('/docs/unlinked')}\n${site.url('/blog')}\n`),
  });
  const config = {
    start_urls: [site.url('/docs/')],
    sitemap_urls: [site.url('/map.txt')],
    scrape_start_urls: false,
    stop_urls: ['/old$'],
    stop_content: ['Unfinished'],
    custom_settings: { synonyms: { setup: ['install'] } },
    extra_records: [{ url: site.url('/chat'), hierarchy: { lvl0: 'Help' }, content: 'Ask us' }],
  };
  const run = runner(meili);
  expect(await run(config, '--render', 'never', '--expect', 'setup=/docs/v1')).toMatchObject({ code: 0 });
  const texts = [
    '/docs/a All about A',
    '/docs/unlinked All about Unlinked',
    '/docs/v1 All about Install',
    '/docs/v2 All about Install',
  ];
  expect(await textsIn(meili)).toEqual(['/chat Ask us', ...texts]);
  expect([site.hits('/blog'), site.hits('/docs/old')]).toEqual([0, 0]);
  expect(await recordsIn(meili)).toContainEqual(expect.objectContaining({ version: '1.10', type: 'lvl0', level: 100 }));

  const broken = await run({ ...config, selectors: { lvl0: '.renamed' } }, '--render', 'never');
  expect(broken.code).toBe(3);
  expect(await textsIn(meili)).toHaveLength(5);

  await run({ ...config, extra_records: [] }, '--render', 'never');
  expect(await textsIn(meili)).toEqual(texts);
});

test('records survive --resume and the shortcuts, but not a change of selectors', async () => {
  const meili = await startMeili();
  const site = await serve(star(24));
  const run = runner(meili);
  const config = { start_urls: [site.origin] };
  const texts = ['/ All about Home', ...numbered(24).map((path) => `${path} All about Page ${path}`)].sort();

  await run(config, '--max-pages', '3');
  site.requests.length = 0;
  const resumed = await run(config, '--resume');
  expect(new Set(pageRequests(site)).size).toBe(22);
  expect(resumed.result.paths.plain).toBeGreaterThan(0);
  expect(await textsIn(meili)).toEqual(texts);

  const again = await run(config);
  expect(again.result).toMatchObject({ paths: { revalidated: 25 }, targets: [{ unchanged: 25 }, {}] });

  await run({ ...config, strip_chars: '' });
  expect(await textsIn(meili)).toEqual(texts.map((text) => `${text}.`));
});
