import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { star } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const MANIFEST = `name: docs
config:
  seeds: [{ kind: static_list, params: { urls: [\${SITE}] } }]
  stopping_criteria: [{ kind: max_urls, params: { max_urls: 2 } }]
  fetcher: { client: { kind: standard } }
  publishing: { dry_run: true, meili: false }
  output: { json: true, jsonl: pages.jsonl }
`;

test('run takes its variables and paths from beside the manifest, and flags override it', async () => {
  const [site, cwd] = [await serve(star(3)), tempDir()];
  mkdirSync(join(cwd, 'jobs'));
  writeFileSync(join(cwd, 'jobs', 'job.yml'), MANIFEST);
  writeFileSync(join(cwd, 'jobs', '.env'), `SITE=${site.origin}\n`);
  // The manifest's `meili: false` keeps this from being tried.
  const options = { cwd, env: { MEILISEARCH_URL: site.url('/meili') } };

  const checked = await runCli(['run', 'jobs/job.yml', '--validate', '--no-json'], options);
  expect(checked).toMatchObject({ code: 0, stdout: 'jobs/job.yml is valid.\n' });
  expect(checked.stderr).toContain('Took SITE from');
  expect([site.requests, existsSync(join(cwd, '.render-crawl'))]).toEqual([[], false]);

  expect(JSON.parse((await runCli(['run', 'jobs/job.yml'], options)).stdout)).toMatchObject({
    status: 'dry-run',
    incompleteBecause: ['max_urls 2 stopped it with 2 URLs left'],
  });
  const { stdout } = await runCli(['run', 'jobs/job.yml', '--no-dry-run', '--max-pages', '3'], options);
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'published',
    incompleteBecause: ['--max-pages 3 stopped it with 1 URL left'],
  });
  expect(existsSync(join(cwd, 'jobs', 'pages.jsonl'))).toBe(true);
});

test("a crawl takes its defaults from .env, and leaves the app's own lines alone", async () => {
  const [site, cwd] = [await serve(star(3)), tempDir()];
  writeFileSync(join(cwd, '.env'), `GREETING="hello\nMEILISEARCH_URL=${site.url('/meili')}\nMAX_PAGES=2\n`);
  const { code, stdout, stderr } = await runCli([site.origin, '--render', 'never'], { cwd });
  expect(code).toBe(0);
  expect(stderr).toContain('Took MAX_PAGES from .env.');
  expect(stdout).toContain('MAX_PAGES 2 stopped it');

  expect((await runCli([site.origin, '--render', 'never', '--env-file', '.env'], { cwd })).code).toBe(3);
});
