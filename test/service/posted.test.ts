import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Job } from '../../src/model/job.ts';
import { jobOfRun } from '../../src/service/job-of-run.ts';
import { admit, createPostedJob, type Policy } from '../../src/service/posted/admit.ts';
import { checkAllowed } from '../../src/service/posted/allowlist.ts';
import type { Run } from '../../src/service/schemas.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { manifest, startApi } from './api.ts';

// Only the last test crawls. The others request nothing.
const SEED = 'https://docs.example/';
const MEILI = { url: 'http://search.example', key: 'the-key-of-the-server', index: 'own', optional: false };
const policy = (): Policy => ({ dataDir: tempDir(), meili: MEILI, publicOnly: true, maxRuns: 1 });
const action = (kind: string, params?: object) => ({ pipelines: [{ actions: [{ kind, params }] }] });
const jobOf = async (config: Record<string, unknown>, rules = policy()): Promise<Job> =>
  (await createPostedJob('job-1', manifest(SEED, config), rules)).job;
const ACTION = 'config.pipelines[0].actions[0]';

test.for<[Record<string, unknown>, string]>([
  [{ seeds: [{ kind: 'file', params: { path: 'seeds.txt' } }] }, 'config.seeds[0].kind'],
  [{ access: { storage_state: 'state.json' } }, 'config.access.storage_state'],
  [{ access: { login: 'login.mjs' } }, 'config.access.login'],
  [{ access: { headers: { 'x-key': 'Bearer ${SOME_KEY}' } } }, 'config.access.headers["x-key"]'],
  [{ fetcher: { browser_path: 'chromium' } }, 'config.fetcher.browser_path'],
  [{ fetcher: { headed: true } }, 'config.fetcher.headed'],
  [{ fetcher: { redis: 'redis://queue.example' } }, 'config.fetcher.redis'],
  [manifest(Array.from({ length: 251 }, (_, at) => `https://${at}.example`)).config, 'config.seeds'],
  [{ fetcher: { concurrency: 65 } }, 'config.fetcher.concurrency'],
  [{ state: { data_dir: 'mine' } }, 'config.state.data_dir'],
  [{ output: { jsonl: 'pages.jsonl' } }, 'config.output'],
  [{ filters: [{ kind: 'regex_patterns', params: { deny: ['(a)\\1'] } }] }, 'config.filters[0].params.deny'],
  [action('to_blob', { directory: '../job-2' }), ACTION],
  [action('jsonl', { file: 'a/../../../index.db' }), ACTION],
  [action('pdf', { file: '/book.pdf' }), ACTION],
  [action('jsonl', { file: '.' }), `${ACTION}.params.file`],
  [action('postgres'), `${ACTION}.params.database_url`],
  [action('postgres', { database_url: 'postgres://me@db.example/a' }), `${ACTION}.params.database_url`],
  [action('postgres', { database_url: 'postgres://me:pw@%2Frun/a' }), `${ACTION}.params.database_url`],
  [action('postgres', { database_url: 'postgres://me:pw@db.example/a?sslkey=k' }), `${ACTION}.params.database_url`],
])('a posted job may not have what is listed here (%#)', async ([config, field]) => {
  await expect(admit('job-1', manifest(SEED, config), {}, policy())).rejects.toMatchObject({
    kind: 'invalid',
    field: expect.stringContaining(field),
  });
});

test('an option or a kind that nobody has decided on is refused', () => {
  expect(() => checkAllowed(manifest(SEED, { reading: { plugin: 'a' } }))).toThrow(
    /^config.reading.plugin is not open/,
  );
  expect(() => checkAllowed(manifest(SEED, action('command')))).toThrow(/kind names command/);
  expect(() => checkAllowed(manifest(SEED, action('pdf', { font: 'a' })))).toThrow(/params.font is not open/);
});

test("a job takes nothing from the server's environment, and gets its guards and its folder", async () => {
  for (const name of ['RENDER_CRAWL_BASIC_AUTH', 'HTTPS_PROXY', 'MEILISEARCH_API_KEY']) vi.stubEnv(name, 'ambient:1');
  const rules = policy();
  const job = await jobOf(action('to_blob', { directory: 'runs' }), rules).finally(() => vi.unstubAllEnvs());
  expect(JSON.stringify(job)).not.toContain('ambient');
  expect(job).toMatchObject({ dataDir: rules.dataDir, credentials: {}, publicOnly: true, linearPatterns: true });
  expect(job.pipelines?.[0]?.actions).toEqual([
    { kind: 'to_blob', path: join(rules.dataDir, 'jobs', 'job-1', 'runs') },
  ]);
});

test("the server's key goes to the server's Meilisearch and no other", async () => {
  const lent = { url: MEILI.url, key: MEILI.key, index: 'own', trusted: true };
  expect((await jobOf({})).meili).toMatchObject(lent);
  expect((await jobOf({ publishing: { index: 'other' } })).meili).toMatchObject({ ...lent, index: 'other' });
  expect((await jobOf(action('meilisearch'))).pipelines?.[0]?.actions).toMatchObject([lent]);
  for (const url of ['http://other.example', `${MEILI.url}:81`, `${MEILI.url}.other.example`, `${MEILI.url}/other`]) {
    const jobs = [await jobOf({ publishing: { meili_url: url } }), await jobOf(action('meilisearch', { url }))];
    expect(JSON.stringify(jobs)).not.toMatch(/the-key-of|trusted"/);
  }
  expect((await jobOf(action('jsonl'))).meili).toBeUndefined();
  expect((await jobOf({ publishing: { meili: false } })).meili).toBeUndefined();
  const guessed = { ...policy(), meili: { ...MEILI, optional: true } };
  expect((await jobOf({ access: { basic_auth: 'me:pw' } }, guessed)).meili).toBeUndefined();
  await expect(jobOf(action('meilisearch'), { ...policy(), meili: undefined })).rejects.toThrow(
    /no Meilisearch of its own/,
  );
});

test("the server's Meilisearch is reached through the server's proxy, and never through a job's", async () => {
  const proxy = { http: 'http://proxy.example/', bypass: [] };
  const rules = { ...policy(), meili: { ...MEILI, proxy } };
  expect((await jobOf({ fetcher: { proxy: 'http://other.example' } }, rules)).meili?.proxy).toEqual(proxy);
  expect((await jobOf(action('meilisearch'), rules)).pipelines?.[0]?.actions).toMatchObject([{ proxy }]);
});

test('only a run that a trigger has started revisits by evidence', async () => {
  const rules = policy();
  const definition = await admit('job-1', manifest(SEED), {}, rules);
  const revisitOf = async (trigger_id: string | null) =>
    (
      await jobOfRun({
        run: { id: 'run-1', job_id: 'job-1', trigger_id, attempts: 0 } as Run,
        definition,
        policy: rules,
      })
    ).revisit;
  expect([await revisitOf(null), await revisitOf('trigger-1')]).toEqual([undefined, { maxAgeMs: 7 * 86_400_000 }]);
});

test('a job writes into its own folder, and not through a link', async () => {
  const [site, api, outside] = [await serve({ '/': page('Home') }), await startApi(), tempDir()];
  const { id, job_id } = await api.run(manifest(site.url(), action('jsonl', { file: 'out/pages.jsonl' })));
  await api.until(id, 'succeeded');
  const folder = join(api.dataDir, 'jobs', job_id);
  expect(existsSync(join(folder, 'out', 'pages.jsonl'))).toBe(true);

  mkdirSync(join(folder, 'deep'));
  symlinkSync(outside, join(folder, 'deep', 'link'), 'junction');
  await api.done('PUT', `/v1/jobs/${job_id}`, manifest(site.url(), action('jsonl', { file: 'deep/link/pages.jsonl' })));
  expect((await api.until((await api.startRun(job_id)).id, 'failed')).reason).toMatch(/symbolic link/);
  expect(readdirSync(outside)).toEqual([]);
});
