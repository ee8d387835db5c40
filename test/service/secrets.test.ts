import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { admit, type Policy } from '../../src/service/posted/admit.ts';
import { reveal } from '../../src/service/posted/vault.ts';
import type { ServedJob } from '../../src/service/schemas.ts';
import { page, send, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { manifest, startApi } from './api.ts';

const policy = (): Policy => ({ dataDir: tempDir(), publicOnly: false, maxRuns: 1 });
const hook = (name: string) => ({
  kind: 'webhook',
  params: {
    url: `https://hooks.example/hush-${name}?k=hush`,
    headers: { 'x-hook': `hush-h${name}` },
    secret: `hush-s${name}`,
  },
});

// None of these is run.
const SITE = manifest(['https://me:hush-1@docs.example/', 'https://hush-2@blog.example/'], {
  fetcher: { proxy: 'http://me:hush-3@proxy.example:3128/' },
  access: {
    headers: { 'x-key': 'hush-4' },
    basic_auth: 'me:hush-5',
    storage_state: { cookies: [{ name: 'a', value: 'hush-6', domain: 'docs.example' }] },
  },
  publishing: { meili_url: 'https://search.example', meili_key: 'hush-7' },
});
const TOKENS = manifest([
  'https://me:hush-1@docs.example/?token=hush-2',
  'https://blog.example/?v=1&token=1&api_key=hush-3',
]);
const ACTIONS = manifest('https://docs.example/', {
  pipelines: [
    {
      actions: [
        hook('a'),
        hook('b'),
        { kind: 'meilisearch', params: { url: 'https://search.example', key: 'hush-8' } },
        { kind: 'postgres', params: { database_url: 'postgres://me:hush-9@db.example/pages?sslmode=require' } },
      ],
    },
  ],
});

async function putBack(original: object, edit: (shown: string) => string): Promise<unknown> {
  const first = await admit('job-1', original, {}, policy());
  const second = await admit('job-1', JSON.parse(edit(JSON.stringify(first.manifest))), first.vault, policy());
  expect(JSON.stringify([first.manifest, second.manifest])).not.toContain('hush');
  return reveal(second.manifest, second.vault).content;
}

test.for([SITE, TOKENS, ACTIONS])(
  'a job is shown without its secrets, and keeps them when it is put back (%#)',
  async (job) => {
    expect(await putBack(job, (shown) => shown)).toEqual(job);
  },
);

test('a kept secret follows its own action when another is removed, and its seed to another path', async () => {
  const withoutFirst = (json: string): string => json.replace(/\{"kind":"webhook".*?"secret":".*?"\}\},/, '');
  expect(await putBack(ACTIONS, withoutFirst)).toEqual(JSON.parse(withoutFirst(JSON.stringify(ACTIONS))));
  expect(JSON.stringify(await putBack(SITE, (shown) => shown.replace('docs.example/', 'docs.example/v2/')))).toContain(
    'https://me:hush-1@docs.example/v2/',
  );
});

test.for<[object, string | RegExp, string, string]>([
  [SITE, '@docs.example', '@other.example', 'urls[0]'],
  [SITE, 'https://REDACTED', 'http://REDACTED', 'urls[0]'],
  [SITE, '"urls":[', '"urls":["https://other.example",', 'headers["x-key"]'],
  [SITE, '"access":{', '"access":{"trust_origins":["https://other.example"],', 'headers["x-key"]'],
  [SITE, '"access":{', '"access":{"map_origins":{"https://docs.example":"https://other.example"},', 'headers["x-key"]'],
  [SITE, '"access":{', '"access":{"insecure":true,', 'urls[0]'],
  [SITE, '"headers":{', '"headers":{"Host":"other.example",', 'urls[0]'],
  [SITE, /"proxy":".*?"/, '"proxy":"other.example:3128"', 'urls[0]'],
  [SITE, '"x-key"', '"accept-language"', 'headers["accept-language"]'],
  [SITE, /(REDACTED-\w+)@docs.example\//, 'docs.example/$1', 'urls[0]'],
  [SITE, 'search.example', 'other.example', 'meili_key'],
  [SITE, /REDACTED-\w+/, 'REDACTED-0123456789abcdef', 'urls[0]'],
  [TOKENS, 'blog.example', 'other.example', 'urls[1]'],
  [TOKENS, /(REDACTED-\w+)@docs.example\/\?token=REDACTED-\w+/, 'docs.example/?token=$1', 'urls[0]'],
  [ACTIONS, 'hooks.example', 'other.example', 'actions[0].params.url'],
  [ACTIONS, /example\/REDACTED-\w+/, 'example/mine', 'actions[0].params.headers["x-hook"]'],
  [ACTIONS, 'search.example', 'other.example', 'actions[2].params.key'],
  [ACTIONS, 'db.example', 'other.example', 'database_url'],
  [ACTIONS, '=require', '=disable', 'database_url'],
])('a kept secret is not sent somewhere new (%#)', async ([job, from, to, field]) => {
  await expect(putBack(job, (shown) => shown.replace(from, to))).rejects.toMatchObject({
    field: expect.stringContaining(field),
    message: expect.stringMatching(/^(?!.*hush).*give the secret again/),
  });
});

test('a run uses the kept secrets, and nothing repeats them, though the site and the webhook do', async () => {
  const site = await serve({
    '/': ({ headers }) => page('Home', { links: [`/gone?key=${String(headers['x-key'])}`] }),
  });
  const hooks = await serve({
    '*': ({ url, headers }) => send(400, 'text/plain', `${url} ${String(headers['x-hook'])}`),
  });
  const api = await startApi();
  const webhook = { url: hooks.url('/hush-path-1'), headers: { 'x-hook': 'hush-hook-2' }, max_retries: 0 };
  const content = manifest(site.url(), {
    access: { headers: { 'x-key': 'hush-site-3' } },
    pipelines: [{ actions: [{ kind: 'webhook', params: webhook }] }],
  });
  const job = await api.createJob(content);
  const seen: unknown[] = [job, await api.done<ServedJob>('PUT', `/v1/jobs/${job.id}`, job)];
  const { id } = await api.startRun(job.id);
  for await (const event of api.events(id)) seen.push(event);
  for (const path of ['/v1/jobs', `/v1/runs/${id}/logs`, `/v1/runs/${id}/pages`])
    seen.push(await api.done('GET', path));
  seen.push(
    await api.call('POST', '/v1/jobs', manifest('ftp://me:hush-4@docs.example', { access: { basic_auth: 'hush-5' } })),
  );
  seen.push(await api.call('POST', '/v1/jobs', manifest(site.url(), { access: { basic_auth: 'hush-5' } })));

  expect(site.hits('/gone?key=hush-site-3')).toBe(1);
  expect(hooks.requests[0]).toMatchObject({ path: '/hush-path-1', headers: { 'x-hook': 'hush-hook-2' } });
  expect(JSON.stringify([seen, api.logged])).not.toContain('hush');
});

test('a job whose seed has a token runs with it, and does not show it', async () => {
  const site = await serve({ '*': () => page('Home') });
  const api = await startApi();
  const run = await api.run(manifest(site.url('/?token=hush-1')));
  await api.until(run.id, 'succeeded');
  expect(JSON.stringify(await api.done('GET', `/v1/runs/${run.id}/pages`))).not.toContain('hush');
  expect(site.hits('/?token=hush-1')).toBeGreaterThan(0);
});

test('a secret that is replaced, or whose job is deleted, is in no file of the store', async () => {
  const api = await startApi();
  const stored = (): string[] => {
    const files = readdirSync(api.dataDir).filter((file) => file.startsWith('jobs.db'));
    const text = files.map((file) => readFileSync(join(api.dataDir, file), 'latin1')).join();
    return [...new Set(text.match(/hush-\d/g))];
  };
  // So long that it takes pages of its own.
  const withKey = (key: string) =>
    manifest('https://docs.example/', { access: { headers: { 'x-key': key.repeat(3000) } } });

  const { id } = await api.createJob(withKey('hush-1'));
  await api.done('PUT', `/v1/jobs/${id}`, withKey('hush-2'));
  expect(stored()).toEqual(['hush-2']);
  await api.done('DELETE', `/v1/jobs/${id}`);
  expect(stored()).toEqual([]);
});
