import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Environment, LIBRARY } from '../../src/job/front-end.ts';
import { readManifest } from '../../src/job/manifest/read-manifest.ts';
import { Variables } from '../../src/job/variables.ts';
import type { CrawlResult } from '../../src/model/result.ts';
import { runCrawl } from '../../src/run/crawl.ts';
import { startMeili } from '../support/meili.ts';
import { page, type Site, serve, sitemap } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

/** Runs a copy of an example against a small site, and gives the folder that it ran in. */
async function run(name: string, env: Environment = {}): Promise<{ result: CrawlResult; folder: string; site: Site }> {
  const site = await serve({
    '/': page('Home', { links: ['/docs/?ref=home'] }),
    '/docs/': page('Docs', { links: ['/docs/a', '/docs/v1/a'] }),
    '/docs/a': page('Alpha'),
    '/docs/v1/a': page('Old alpha'),
  });
  site.routes['/sitemap.xml'] = sitemap([site.url('/docs/'), site.url('/docs/a')]);
  const folder = tempDir();
  cpSync(new URL('../../examples', import.meta.url), folder, { recursive: true });
  writeFileSync(join(folder, 'seeds.txt'), site.origin);

  const { job } = await readManifest(
    { name, text: readFileSync(join(folder, name), 'utf8') },
    {
      folder,
      frontEnd: LIBRARY,
      variables: new Variables({ SITE: site.origin, ...env }, undefined, []),
      overrides: { dataDir: tempDir(), render: 'never' },
    },
  );
  return { result: await runCrawl(job), folder, site };
}

test('search.yml fills its index with the current docs', async () => {
  const meili = await startMeili();
  const { result } = await run('search.yml', { MEILISEARCH_URL: meili.url, MEILISEARCH_API_KEY: meili.key });
  expect(result.targets.map(({ added }) => added.length)).toEqual([2, 2]);
});

test('markdown.yml writes a file for each page of the sitemap', async () => {
  const { folder } = await run('markdown.yml');
  const files = readdirSync(join(folder, 'output'), { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => file.endsWith('.md'))).toHaveLength(2);
});

test('survey.yml writes a line for each page', async () => {
  const { folder, site } = await run('survey.yml');
  expect(
    readFileSync(join(folder, 'output', 'survey.jsonl'), 'utf8')
      .trim()
      .split('\n'),
  ).toHaveLength(4);
  expect(site.hits('/docs/?ref=home')).toBe(0);
});
