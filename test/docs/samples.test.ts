import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { crawl } from '../../src/index.ts';
import { runCli, startCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { startPostgres } from '../support/postgres.ts';
import { startNode } from '../support/process.ts';
import { startRedis } from '../support/redis.ts';
import { page, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { PAGES, ROOT, samplesIn } from './manual.ts';

const SITE_NAME = /(?:https?:\/\/)?(?:(?:[\w-]+\.)*example\.com|localhost:\d+)/g;
const COMMAND = /^(?:npx )?render-crawl ((?:[^#|>&\n"']|"[^"]*"|'[^']*')*)/gm;
/** These wait for a person. Tests of their own play that part. */
const INTERACTIVE = ['init', 'login'];

function serveDocs() {
  return serve({
    '/': page('Home', { links: ['/docs/install', '/install'] }),
    '/docs/': page('Docs', { links: ['/docs/install'] }),
    '/docs/install': page('Install'),
    '/install': page('Timeouts'),
    '/checkout': page('Checkout', { body: '<button type="submit">Pay</button>' }),
  });
}

const MANIFESTS = samplesIn('yaml').filter(({ code }) => /^config:/m.test(code));

/** A folder with the files that the sample names, and the servers that it needs. */
async function stage(code: string, origin: string) {
  const cwd = tempDir();
  const env: NodeJS.ProcessEnv = {};
  const write = (name: string, text: string): void => writeFileSync(join(cwd, name), text);
  write('known.json', '{ "version": 1, "findings": [] }');
  write('session.json', '{ "cookies": [], "origins": [] }');
  if (code.includes('MEILISEARCH_URL')) {
    const meili = await startMeili();
    Object.assign(env, { MEILISEARCH_URL: meili.url, MEILISEARCH_API_KEY: meili.key });
  }
  if (/render-crawl run /.test(code)) {
    const meili = await startMeili();
    Object.assign(env, { MEILISEARCH_HOST_URL: meili.url, MEILISEARCH_API_KEY: meili.key });
    const [manifest] = MANIFESTS.filter(({ place }) => place.startsWith('docs/manifest.md'));
    write('job.yml', manifest?.code.replace('https://search.example.com', meili.url).replace(SITE_NAME, origin) ?? '');
    write(
      'docs-scraper.json',
      JSON.stringify({ index_uid: 'docs', start_urls: [origin], selectors: { lvl0: 'h1', text: 'p' } }),
    );
  }
  if (code.includes('DATABASE_URL')) env.DATABASE_URL = (await startPostgres()).url;
  const dataDir = join(cwd, /--data-dir (\S+)/.exec(code)?.[1] ?? '.render-crawl');
  if (/render-crawl (search|export|report)/.test(code)) await crawl({ seeds: [origin], render: 'never', dataDir });
  return { cwd, env, redis: code.includes('redis://') ? (await startRedis()).url : '' };
}

test.for(samplesIn('sh').filter(({ code }) => code.match(COMMAND)))('the commands at $place work', async ({ code }) => {
  const { origin } = await serveDocs();
  const { redis, ...options } = await stage(code, origin);
  const local = code.replace(SITE_NAME, origin).replace(/redis:\/\/\S+/g, redis);
  for (const [, line = ''] of local.matchAll(COMMAND)) {
    const args = [...line.matchAll(/(["'])(.*?)\1|\S+/g)].map(([word, , quoted]) => quoted ?? word);
    const [command = ''] = args;
    if (command === 'serve') await startCli([...args, '--port', '0'], options).printed(/http:\/\/127/);
    else if (command === 'worker') await startCli(args, options).printed(/is ready/);
    else {
      const { code: exitCode, stderr } = await runCli(
        INTERACTIVE.includes(command) ? [...args, '--help'] : args,
        options,
      );
      expect(exitCode, `${line}\n${stderr}`).toBe(0);
    }
  }
});

test.for(MANIFESTS)('the manifest at $place is valid', async ({ code }) => {
  const cwd = tempDir();
  writeFileSync(join(cwd, 'job.yml'), code);
  const env = Object.fromEntries([...code.matchAll(/\$\{(\w+)/g)].map(([, name]) => [name, 'a-value-of-some-length']));
  expect(await runCli(['run', 'job.yml', '--validate'], { cwd, env })).toMatchObject({ code: 0, stderr: '' });
});

const PROGRAMS = samplesIn('ts').filter(({ code }) => code.includes("from 'render-crawl'"));

test.for(PROGRAMS)('the program at $place crawls', async ({ code }) => {
  const [site, cwd] = [await serveDocs(), tempDir()];
  const library = pathToFileURL(`${ROOT}dist/index.js`).href;
  writeFileSync(join(cwd, 'main.mjs'), code.replace("'render-crawl'", `'${library}'`).replace(SITE_NAME, site.origin));
  expect(await startNode('main.mjs', [], { cwd }).finished).toMatchObject({ code: 0, stderr: '' });
  expect(site.hits('/docs/install')).toBeGreaterThan(0);
});

test('every npm script that the docs name exists', () => {
  const { scripts } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
  const named = PAGES.flatMap((name) => [...readFileSync(ROOT + name, 'utf8').matchAll(/npm run ([\w:]+)/g)]);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named.map(([, script]) => script)));
});
