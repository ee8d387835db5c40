import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createJob } from '../../src/job/create-job.ts';
import { LIBRARY } from '../../src/job/front-end.ts';
import { createManifestJob, type ManifestContext } from '../../src/job/manifest/create-job.ts';
import type { Job } from '../../src/model/job.ts';
import { tempDir } from '../support/temp.ts';

const SEED = 'https://example.com/';
const seeds = [{ kind: 'static_list', params: { urls: [SEED] } }];
const cap = (kind: string, value: unknown): object => ({ kind, params: { [kind]: value } });
const action = (kind: string, params?: object): object => ({ pipelines: [{ actions: [{ kind, params }] }] });

async function jobOf(config: object, context: Partial<ManifestContext> = {}): Promise<Job> {
  const content = { name: 'docs', config: { seeds, ...config } };
  return (await createManifestJob(content, { frontEnd: LIBRARY, folder: '.', ...context })).job;
}

test('a manifest with seeds alone makes the job that the flags make', async () => {
  const capNames = expect.objectContaining({ maxPages: 'max_urls' });
  expect(await jobOf({})).toEqual({ ...createJob({ seeds: [SEED] }), capNames });
});

test('each part becomes its option', async () => {
  const { capNames, ...job } = await jobOf({
    seeds: [...seeds, { kind: 'sitemap', params: { urls: [`${SEED}map.xml`] } }],
    stopping_criteria: [cap('max_urls', 5), cap('max_depth', 2), cap('max_age', '1m'), cap('max_empty_evaluations', 7)],
    filters: [
      { kind: 'regex_patterns', params: { allow: ['/a'], deny: ['/b'] } },
      cap('max_depth', 4),
      { kind: 'budget', params: { max_urls: 3 } },
      { kind: 'robots_txt', params: { enabled: false } },
    ],
    ranker: { kind: 'page_rank' },
    mutators: [{ kind: 'sanitize', params: { strip_params: ['ref'] } }],
    fetcher: { client: { kind: 'standard' }, max_retries: 4 },
  });
  expect({ ...job, capNames: {} }).toEqual(
    createJob({
      seeds: [SEED],
      sitemapSeeds: [`${SEED}map.xml`],
      maxPages: 5,
      maxDepth: 2,
      maxTime: '1m',
      maxEmptyEvaluations: 7,
      include: ['/a'],
      exclude: ['/b'],
      budget: 3,
      ignoreRobots: true,
      ranker: 'page_rank',
      sanitize: { stripParams: ['ref'] },
      render: 'never',
      maxRetries: 4,
    }),
  );
  expect(capNames).toMatchObject({ maxPages: 'max_urls', maxTime: 'max_age', budget: 'budget' });
});

test('an override takes the place of a value, of its name, and of what contradicts it', async () => {
  const job = await jobOf(
    {
      stopping_criteria: [cap('max_urls', 5)],
      access: { headers: { 'X-A': '1', 'X-B': '1' } },
      publishing: { meili_url: 'localhost:1', dry_run: true },
    },
    { overrides: { maxPages: 9, headers: { 'x-b': '2' }, meili: false, dryRun: false } },
  );
  expect(job).toMatchObject({ maxPages: 9, meili: undefined, dryRun: false });
  expect(job.capNames).not.toHaveProperty('maxPages');
  expect(job.credentials).toEqual({ 'https://example.com': { 'x-a': '1', 'x-b': '2' } });
});

test("--strip-param replaces the manifest's parameters, and leaves the rest of its sanitizing", async () => {
  const config = { mutators: [{ kind: 'sanitize', params: { strip_fragment: true, strip_params: ['old'] } }] };
  const { sanitize } = await jobOf(config, { overrides: { sanitize: { stripParams: ['new'] } } });
  expect(sanitize).toMatchObject({ stripFragment: true, stripParams: ['new'] });
});

test('with pipelines, Meilisearch gets pages only through an action, which the overrides steer', async () => {
  const frontEnd = { ...LIBRARY, triesLocalMeili: true, env: { MEILISEARCH_URL: 'http://localhost:1' } };
  expect((await jobOf(action('to_blob'), { frontEnd })).meili).toBeUndefined();

  const job = await jobOf(action('meilisearch'), { frontEnd, overrides: { meiliUrl: 'localhost:2', index: 'next' } });
  expect(job.meili).toBeUndefined();
  expect(job.pipelines?.[0]?.actions).toEqual([{ kind: 'meilisearch', url: 'http://localhost:2', index: 'next' }]);
});

test("paths start at the manifest's folder", async () => {
  const folder = tempDir();
  writeFileSync(join(folder, 'seeds.txt'), 'example.org\n');
  const config = { seeds: [{ kind: 'file', params: { path: 'seeds.txt' } }], state: { data_dir: 'data' } };
  expect(await jobOf(config, { folder })).toMatchObject({
    seeds: ['https://example.org/'],
    dataDir: join(folder, 'data'),
  });
});

test.for<[object, string]>([
  [{ seeds: [{ kind: 'file', params: { path: 'a.txt' } }] }, 'config.seeds[0].params.path names a file'],
  [{ access: { login: 'login.mjs' } }, 'config.access.login names a file'],
  [{ access: { storage_state: 'state.json' } }, 'config.access.storage_state names a file'],
  [{ fetcher: { browser_path: 'chrome' } }, 'config.fetcher.browser_path names a file'],
  [{ output: { jsonl: '../a.jsonl' } }, 'config.output.jsonl must stay inside'],
  [action('to_blob', { directory: 'a/../..' }), 'config.pipelines[0].actions[0] must stay inside'],
])('a confined manifest keeps to its folder: %j', async ([config, message]) => {
  await expect(jobOf(config, { folder: tempDir(), confined: true })).rejects.toThrow(message);
});

test.for<[object, string]>([
  [
    { ranker: { kind: 'bredth' } },
    'config.ranker.kind must be breadth, depth or page_rank, not "bredth"; did you mean breadth?',
  ],
  [
    { seeds: [{ kind: 'sitemaps' }] },
    'config.seeds[0].kind must be static_list, sitemap or file, not "sitemaps"; did you mean sitemap?',
  ],
  [{ seeds: [{ params: {} }] }, 'config.seeds[0].kind is missing; it is static_list, sitemap or file.'],
  [{ seeds: [{ kind: 'sitemap' }] }, 'config.seeds[0].params is missing; it takes urls.'],
  [{ seeds: [{ kind: 'sitemap', urls: [] }] }, 'config.seeds[0] has no key "urls"; it belongs under params.'],
  [{ seeds: [] }, 'config.seeds must name where the crawl starts.'],
  [{ fetcher: { maxRetries: 1 } }, 'config.fetcher has no key "maxRetries"; did you mean max_retries?'],
  [{ delay: '1s' }, 'config has no key "delay"; it belongs under config.fetcher.'],
  [{ ranker: { kind: 'depth', colour: 1 } }, 'config.ranker has no key "colour"; it takes kind, params.'],
  [{ filters: { kind: 'budget' } }, 'config.filters must be a list.'],
  [
    { filters: [{ kind: 'regex_patterns', params: { deny: ['a', '('] } }] },
    'config.filters[0].params.deny[1] must be a regular expression, not "(".',
  ],
  [
    { filters: [cap('max_depth', 1), cap('max_depth', 2)] },
    'config.filters[1].kind names max_depth a second time; merge the two.',
  ],
  [{ reading: { remove: ['a', 'b['] } }, 'config.reading.remove[1] must be a standard CSS selector, not "b[".'],
  [{ access: { basic_auth: 'hunter2' } }, 'config.access.basic_auth must have the form USER:PASSWORD.'],
  [
    { fetcher: { client: { kind: 'standard' }, headed: true } },
    'config.fetcher.headed needs a browser, which config.fetcher.client.kind rules out.',
  ],
  [
    action('pdff'),
    'config.pipelines[0].actions[0].kind must be to_blob, jsonl, pdf, meilisearch, postgres or webhook, not "pdff"; did you mean pdf?',
  ],
  [
    { ...action('pdf'), publishing: { index: 'a' } },
    'config.publishing.index has no effect beside pipelines; use a meilisearch action.',
  ],
])('a mistake names its field: %j', async ([config, message]) => {
  await expect(jobOf(config)).rejects.toMatchObject({ code: 'usage', message, path: expect.any(Array) });
});

test('a manifest may state its format, and one of a later format asks for an upgrade', async () => {
  const context = { frontEnd: LIBRARY, folder: '.' };
  const { job } = await createManifestJob({ version: 1, name: 'docs', config: { seeds } }, context);
  expect(job.seeds).toEqual([SEED]);

  const later = createManifestJob({ version: 2, name: 'docs', config: { seeds, novelty: true } }, context);
  await expect(later).rejects.toThrow('version names a format of a newer render-crawl; upgrade to run it.');
});
