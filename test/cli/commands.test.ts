import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { hang, page, type Routes, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const PLAIN = ['--no-meili', '--render', 'never'];

function siteOf(count: number): Routes {
  const links = Array.from({ length: count }, (_, index) => `/p${index + 1}`);
  return {
    '/': page('Home', { links }),
    ...Object.fromEntries(links.map((path) => [path, page(`Page ${path.slice(1)}`)])),
  };
}

test('a crawl prints its result on stdout, its pages on stderr, and can then be searched', async () => {
  const [site, cwd] = [await serve(siteOf(2)), tempDir()];
  writeFileSync(join(cwd, 'seeds.txt'), `${site.origin}\n`);

  const run = await runCli(['--seeds', 'seeds.txt', ...PLAIN, '-v', '--jsonl', 'out/pages.jsonl'], { cwd });
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/\nIndexed 3 unique pages\nFailures: 0\n$/) });
  expect(run.stderr.match(/^Fetched: /gm)).toHaveLength(3);
  expect(readFileSync(join(cwd, 'out/pages.jsonl'), 'utf8').trim().split('\n')).toHaveLength(3);

  const found = await runCli(['search', 'about', 'p2', '--no-meili', '--json'], { cwd });
  expect(JSON.parse(found.stdout).hits[0]).toMatchObject({ url: site.url('/p2') });
});

test('headers reach the site and no output', async () => {
  const site = await serve(siteOf(0));
  const run = await runCli([
    site.origin,
    ...PLAIN,
    '-v',
    '-H',
    'X-Key: hunter2',
    '-H',
    'x-key: b',
    '--basic-auth',
    'me:hunter2',
  ]);
  expect(site.requests.find(({ path }) => path === '/')?.headers).toMatchObject({
    'x-key': 'hunter2, b',
    authorization: `Basic ${btoa('me:hunter2')}`,
  });
  expect(run.stdout + run.stderr).not.toContain('hunter2');
});

test('a crawl that indexes nothing exits 3 and still prints its JSON', async () => {
  const site = await serve({ '*': status(403) });
  const run = await runCli([site.origin, ...PLAIN, '--json']);
  expect(run).toMatchObject({ code: 3, stderr: expect.stringMatching(/^Error: /m) });
  expect(JSON.parse(run.stdout)).toMatchObject({ status: 'nothing-indexed', indexed: 0 });
});

test('a refused plan exits 1 and still prints its JSON', async () => {
  const [site, cwd] = [await serve(siteOf(15)), tempDir()];
  await runCli([site.origin, ...PLAIN], { cwd });
  site.routes = siteOf(1);
  const run = await runCli([site.origin, ...PLAIN, '--json'], { cwd });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('--force-prune') });
  expect(JSON.parse(run.stdout)).toMatchObject({ status: 'refused' });
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s stops a crawl with exit %i and names --resume', async (signal, code) => {
  const site = await serve({ ...siteOf(1), '/p1': hang() });
  const running = startCli([site.origin, ...PLAIN]);
  await site.requested(({ path }) => path === '/p1');
  expect(await running.kill(signal)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining('--resume') });
});

test('explain judges a URL by the seeds that it is given', async () => {
  const site = await serve(siteOf(1));
  const explain = async (...args: string[]): Promise<unknown> =>
    JSON.parse((await runCli(['explain', site.url('/p1'), '--render', 'never', '--json', ...args])).stdout).outcome;
  expect(await explain()).toEqual({ kind: 'indexed' });
  expect(await explain('--seed', site.url('/docs/'))).toMatchObject({ kind: 'skipped', rule: 'scope' });
});
