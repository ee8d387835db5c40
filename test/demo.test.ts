import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { startMeili } from './support/meili.ts';
import { freePort } from './support/ports.ts';
import { type Finished, startNode } from './support/process.ts';

function runDemo(args: string[], env?: NodeJS.ProcessEnv): Promise<Finished> {
  return startNode(fileURLToPath(new URL('../scripts/demo.mjs', import.meta.url)), args, { env }).finished;
}

test('the demo tells its story with the embedded index', async () => {
  const { code, stdout, stderr } = await runDemo([]);
  expect(code, stderr).toBe(0);
  const [, naive = [], first = [], searched, second] = stdout
    .split('\n\n')
    .map((step) => step.trim().split('\n').slice(1));

  expect(naive.filter((line) => line.startsWith('Naive fetch'))).toHaveLength(8);
  expect(naive).toContain('Naive fetch 2: /docs/start (again)');
  expect(naive.at(-1)).toBe('Stopped after 8 fetches of only 3 different pages');

  expect(first.slice(0, -2).sort()).toEqual([
    'Fetched: /docs/crawling',
    'Fetched: /docs/search',
    'Fetched: /docs/start',
    'Fetched: /private/notes',
  ]);
  expect(first.slice(-2)).toEqual(['Indexed 4 unique pages', 'Failures: 0']);

  expect(searched).toEqual(['Search check: Crawling Safely', 'Found at /docs/crawling by the embedded index']);

  expect(second).toEqual([
    'Hits for "roadmap" before: 1',
    expect.stringMatching(/^Removed from the embedded index: \/private\/notes \(.*robots\.txt.*\)$/),
    'Indexed 3 unique pages',
    'Failures: 0',
    'Hits for "roadmap" after: 0',
  ]);
});

test('given a Meilisearch, the demo searches it and keeps to an index of its own', async () => {
  const meili = await startMeili();

  const { code, stdout, stderr } = await runDemo([], { MEILISEARCH_URL: meili.url, MEILISEARCH_API_KEY: meili.key });

  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^Search check: Crawling Safely\n.*Meilisearch/m);
  expect((await meili.documents('render-crawl-demo')).map(({ title }) => title).sort()).toEqual([
    'Crawling Safely',
    'Getting Started',
    'Searching the Index',
  ]);
  expect(await meili.documents('pages')).toEqual([]);
});

test('a Meilisearch that does not answer ends the demo with a sentence, not a stack trace', async () => {
  const url = `http://127.0.0.1:${await freePort()}`;
  const { code, stderr } = await runDemo(['--meili-url', url]);
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^The demo stopped: .*${url}`, 'm'));
  expect(stderr).not.toMatch(/^\s+at /m);
});
