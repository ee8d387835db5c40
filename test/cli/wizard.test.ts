import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { runWizard } from '../../src/cli/wizard/run-wizard.ts';
import type { Environment } from '../../src/job/front-end.ts';
import { readManifest } from '../../src/job/manifest/read-manifest.ts';
import { Variables } from '../../src/job/variables.ts';
import type { Job } from '../../src/model/job.ts';
import { runCli } from '../support/cli.ts';
import { tempDir } from '../support/temp.ts';

const [ENTER, DOWN, CTRL_C, CLEAR] = ['\r', '\x1b[B', '\x03', '\x15'];

/** What to wait for on the screen, and the keys to press then. `null` ends the input. */
type Step = [seen: string, keys: string | null];

const SEED: Step = ['Where does the crawl start', `docs.example.com${ENTER}`];
const LIMITS = ['Depth', 'Delay', 'Workers', 'Page limit'].map((question): Step => [question, ENTER]);
const DATABASE: Step = ['What should', DOWN + ENTER];
const PDF: Step = ['What should', DOWN + DOWN + ENTER];
const NO_RUN: Step = ['as soon as', 'n'];

async function drive(folder: string, steps: Step[], env: Environment = {}): Promise<{ file?: string; screen: string }> {
  const input = new PassThrough();
  const output = Object.assign(new PassThrough(), { columns: 200, isTTY: true });
  let screen = '';
  output.on('data', (chunk: Buffer) => {
    screen += stripVTControlCharacters(String(chunk));
  });
  async function press(): Promise<void> {
    let from = 0;
    for (const [seen, keys] of steps) {
      while (!screen.includes(seen, from)) await once(output, 'data');
      await nextTurn();
      from = screen.length;
      if (keys === null) input.end();
      else input.write(keys);
    }
  }
  const [file] = await Promise.all([runWizard({ input, output, env, folder }), press()]);
  return { file, screen };
}

/** The job that `render-crawl run` would make of what was written. */
async function jobIn(folder: string, name = 'job.yml', env: Environment = {}): Promise<Job> {
  const text = readFileSync(join(folder, name), 'utf8');
  const frontEnd = { env, nameOf: String, triesLocalMeili: true };
  const variables = new Variables(env, undefined, [folder]);
  return (await readManifest({ name, text }, { folder, frontEnd, variables })).job;
}

test('Enter and a URL make a job with the usual limits, and run it', async () => {
  const folder = tempDir();
  const steps: Step[] = [['What should', ENTER], ['Meilisearch server', ENTER], SEED, ...LIMITS, ['as soon as', ENTER]];
  expect((await drive(folder, steps)).file).toBe(join(folder, 'job.yml'));
  const job = await jobIn(folder);
  expect(job).toMatchObject({ seeds: ['https://docs.example.com/'], maxDepth: 3, maxPages: 1000 });
  expect(job).toMatchObject({ delayMs: 1000, concurrency: 5 });
  expect(readdirSync(folder)).toEqual(['job.yml']);
});

test('seeds.txt, .env and the environment give the defaults', async () => {
  const folder = tempDir();
  writeFileSync(join(folder, 'seeds.txt'), '# docs\na.example\nb.example\n');
  writeFileSync(join(folder, '.env'), 'MAX_DEPTH=7\nWORKER_COUNT=9\nOUTPUT_MODE=pdf\nCRAWL_DELAY_MS=750\n');
  const steps: Step[] = [['What should', ENTER], ['2 URLs in seeds.txt', ENTER], ...LIMITS, NO_RUN];
  expect((await drive(folder, steps, { WORKER_COUNT: '2' })).file).toBeUndefined();
  writeFileSync(join(folder, '.env'), '');
  expect(await jobIn(folder)).toMatchObject({
    seeds: ['https://a.example/', 'https://b.example/'],
    maxDepth: 7,
    delayMs: 750,
    concurrency: 2,
    pipelines: [{ actions: [{ kind: 'pdf', path: join(folder, 'output', 'documentation.pdf') }] }],
  });
});

test('a wrong answer is asked again, and a typed URL stays as it is', async () => {
  const folder = tempDir();
  writeFileSync(join(folder, 'seeds.txt'), 'a.example\nnot a url\n');
  const { screen } = await drive(folder, [
    ['What should', DOWN + DOWN + DOWN + ENTER],
    [SEED[0], `https://me:pw@a.example${ENTER}`],
    ['Leave the password out', `${CLEAR}a.example/?q=\${HOME},1, b.example/#/a${ENTER}`],
    ['Depth', `1.5${ENTER}`],
    ['whole number', `${CLEAR}0${ENTER}`],
    ...LIMITS.slice(1),
    NO_RUN,
  ]);
  expect(screen).toContain('seeds.txt:2');
  expect(await jobIn(folder)).toMatchObject({
    seeds: ['https://a.example/?q=${HOME},1', 'https://b.example/#/a'],
    maxDepth: 0,
    pipelines: [{ steps: [{ format: 'markdown' }], actions: [{ kind: 'to_blob' }] }],
  });
});

test.for(['utf8', 'utf16le'] as const)("a secret joins an app's own .env in %s, and nothing else", async (encoding) => {
  const folder = tempDir();
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  const before = Buffer.from('\ufeff# app\r\nDATABASE_URL=postgres://app:hush@db/app', encoding);
  writeFileSync(join(folder, '.env'), before);
  const url = `postgres://me:s3cret'\${X}"@db.example/crawl`;
  const { screen } = await drive(folder, [
    DATABASE,
    ['Use the database in DATABASE_URL', 'n'],
    ['The database, as', url + ENTER],
    ['.gitignore', ENTER],
    SEED,
    ...LIMITS,
    NO_RUN,
  ]);

  expect((await jobIn(folder)).pipelines).toMatchObject([{ actions: [{ kind: 'postgres', url }] }]);
  expect(screen + readFileSync(join(folder, 'job.yml'), 'utf8')).not.toMatch(/s3cret|hush/);
  expect(readFileSync(join(folder, '.env')).subarray(0, before.length)).toEqual(before);
  expect(new Variables({}, undefined, [folder]).find('DATABASE_URL')?.value).toBe('postgres://app:hush@db/app');
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('.env\n');
  expect(process.platform === 'win32' || (statSync(join(folder, '.env')).mode & 0o077) === 0).toBe(true);
});

test("another server does not get the environment's key", async () => {
  const folder = tempDir();
  const env = { MEILISEARCH_URL: 'https://old.example', MEILISEARCH_API_KEY: 'old' };
  const meili: Step[] = [
    ['Meilisearch server', ENTER],
    ['Its URL', `new.example${ENTER}`],
    ['Its API key', `new #key${ENTER}`],
  ];
  await drive(folder, [['What should', ENTER], ...meili, SEED, ...LIMITS, NO_RUN], env);
  expect((await jobIn(folder, 'job.yml', env)).meili).toMatchObject({ url: 'https://new.example', key: 'new #key' });
});

test('a manifest is replaced only when that is asked for', async () => {
  const folder = tempDir();
  writeFileSync(join(folder, 'job.yml'), 'mine');
  await drive(folder, [PDF, SEED, ...LIMITS, ['job.yml exists', ENTER], ['Another name', ENTER], NO_RUN]);
  expect(readFileSync(join(folder, 'job.yml'), 'utf8')).toBe('mine');
  expect((await jobIn(folder, 'job2.yml')).maxDepth).toBe(3);

  await drive(folder, [PDF, SEED, ...LIMITS, ['job.yml exists', 'y'], NO_RUN]);
  expect((await jobIn(folder)).maxDepth).toBe(3);
});

test.for([CTRL_C, null])('stopping at the last question with %j writes nothing', async (keys) => {
  const folder = tempDir();
  const steps: Step[] = [DATABASE, ['The database, as', `postgres://db/x${ENTER}`], SEED, ...LIMITS, [NO_RUN[0], keys]];
  await expect(drive(folder, steps)).rejects.toMatchObject({ exitCode: 130 });
  expect(readdirSync(folder)).toEqual([]);
});

test('without a terminal the wizard refuses, and does not wait', async () => {
  const { code, stderr } = await runCli(['init']);
  expect(code).toBe(2);
  expect(stderr).toContain('needs a terminal');
});
