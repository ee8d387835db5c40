import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkSelectors } from '../../src/job/check-selectors.ts';
import { createExplainJob } from '../../src/job/create-explain-job.ts';
import { createJob } from '../../src/job/create-job.ts';
import { type Environment, LIBRARY } from '../../src/job/front-end.ts';
import type { CrawlOptions } from '../../src/job/options.ts';
import { RenderCrawlError } from '../../src/model/errors.ts';
import type { Job } from '../../src/model/job.ts';
import { tempDir } from '../support/temp.ts';

const seeds = ['https://example.com/'];

function job(options: Partial<CrawlOptions> = {}, env?: Environment): Job {
  return createJob({ seeds, ...options }, env ? { ...LIBRARY, env, triesLocalMeili: true } : LIBRARY);
}

function refusal(options: object, env?: Environment): string {
  try {
    job(options, env);
  } catch (error) {
    if (error instanceof RenderCrawlError && error.code === 'usage') return error.message;
    throw error;
  }
  throw new Error('The options were accepted.');
}

const basic = (userAndPassword: string): string => `Basic ${Buffer.from(userAndPassword).toString('base64')}`;

test('seeds alone make a bounded job that is plain data and names no server', () => {
  expect(job()).toMatchObject({
    maxPages: 10_000,
    timeoutMs: 30_000,
    maxRetries: 2,
    dataDir: resolve('.render-crawl'),
    userAgent: expect.stringMatching(/^Mozilla\/5\.0 \(compatible; render-crawl\/\d+\.\d+\.\d+\)$/),
    meili: undefined,
    proxy: undefined,
  });
  expect(JSON.parse(JSON.stringify(job()))).toEqual(job());
});

describe('seeds', () => {
  test.each([
    ['example.com', 'https://example.com/'],
    [' example.com/Docs/?b=2&a=1 ', 'https://example.com/Docs/?b=2&a=1'],
    ['example.com:443', 'https://example.com/'],
    ['example.com:80', 'http://example.com/'],
    ['example.com:8080/a', 'http://example.com:8080/a'],
    ['localhost', 'http://localhost/'],
    ['app.localhost', 'http://app.localhost/'],
    ['192.0.2.1', 'http://192.0.2.1/'],
    ['[::1]:3000', 'http://[::1]:3000/'],
    ['intranet/wiki', 'http://intranet/wiki'],
    ['example.com/#/start', 'https://example.com/#/start'],
  ])('%s is read as %s', (typed, url) => {
    expect(job({ seeds: [typed] }).seeds).toEqual([url]);
  });

  test.each([
    'ftp://example.com/',
    'mailto:a@example.com',
    'https//example.com',
    'http:/a',
    './site',
    'a b',
    'a.com,b.com',
    '',
  ])('"%s" is refused', (typed) => {
    expect(refusal({ seeds: [typed] })).toMatch(/^seeds must be an http or https URL/);
  });
});

test.each([
  ['0', 0],
  ['500ms', 500],
  ['1.5s', 1500],
  ['2m', 120_000],
  ['1h30m', 5_400_000],
])('the duration %s is %i ms', (delay, delayMs) => {
  expect(job({ delay }).delayMs).toBe(delayMs);
});

test.each([
  [{ maxPages: -1 }, 'maxPages must be a whole number of 0 or more, not -1.'],
  [{ concurrency: 'many' }, 'concurrency must be a whole number of 1 or more, not "many".'],
  [{ timeout: '30' }, 'timeout must be a duration with a unit, such as 500ms, 30s or 1h30m, not "30".'],
  [{ timeout: '0' }, 'timeout must be longer than 0, not "0".'],
  [{ maxTime: '30d' }, 'maxTime must be at most 24d, not "30d".'],
  [{ include: ['*.html'] }, 'include must be a regular expression, not "*.html".'],
  [{ publicUrl: 'a.com/docs' }, 'publicUrl must be an origin, such as https://example.com, not "a.com/docs".'],
  [{ maxPage: 3 }, 'There is no option "maxPage"; did you mean maxPages?'],
  [{ seeds: undefined, seed: seeds }, 'There is no option "seed"; did you mean seeds?'],
  [{ render: 'never', waitFor: 'main' }, 'waitFor needs a browser, which render rules out.'],
  [{ render: 'never', explore: true }, 'explore needs a browser, which render rules out.'],
  [{ meili: false, meiliUrl: 'localhost:1' }, 'meili and meiliUrl contradict each other; leave one out.'],
  [{ seeds: ['a.com', 'b.com'], publicUrl: 'c.com' }, 'publicUrl stands for one origin'],
])('%j is refused in one sentence', (options, message) => {
  expect(refusal(options)).toContain(message);
});

test('a selector that cannot run is refused by the name of its option', async () => {
  await expect(checkSelectors(job({ remove: ['nav', 'div['] }))).rejects.toThrow(/^remove must be .*"div\["/);
  await expect(checkSelectors(job({ content: 'main > article' }))).resolves.toBeUndefined();
});

test('mapped origins are normalised on both sides', () => {
  expect(job({ seeds: ['localhost:3000'], publicUrl: 'a.com' }).mapOrigins).toEqual({
    'https://a.com': 'http://localhost:3000',
  });
  expect(job({ mapOrigins: { 'Example.com/': 'localhost:3000' } }).mapOrigins).toEqual({
    'https://example.com': 'http://localhost:3000',
  });
});

describe('credentials', () => {
  test('headers go to seeds and trusted origins, and the password in a seed to its own origin only', () => {
    const created = job({
      seeds: ['https://me:p%40ss@a.com/', 'b.com'],
      trustOrigins: ['api.a.com'],
      headers: { 'X-Key': 'k' },
    });
    expect(created.seeds).toEqual(['https://a.com/', 'https://b.com/']);
    expect(created.credentials).toEqual({
      'https://a.com': { 'x-key': 'k', authorization: basic('me:p@ss') },
      'https://b.com': { 'x-key': 'k' },
      'https://api.a.com': { 'x-key': 'k' },
    });
  });

  test('explaining a URL keeps its password for the origin', () => {
    expect(createExplainJob({ url: 'https://me:pw@a.com/docs/x' })).toMatchObject({
      url: 'https://a.com/docs/x',
      job: { seeds: ['https://a.com/'], credentials: { 'https://a.com': { authorization: basic('me:pw') } } },
    });
  });

  test.each([
    { seeds: ['ftp://me:hunter2@a.com/'] },
    { seeds: ['https://me:hunter2/x@a.com/'] },
    { seeds: ['ftp://a.com/?token=hunter2'] },
    { trustOrigins: ['https://me:hunter2@a.com'] },
    { basicAuth: 'hunter2' },
    { headers: { 'x-key': 'hunter2\n' } },
    { headers: { 'Bearer hunter2': 'x' } },
    { proxy: 'socks5://me:hunter2@proxy:1080' },
    { meiliUrl: 'https://me:hunter2@a.com' },
    { meiliKey: 'hunter2é' },
    { storageState: '{"cookies":[{"value":"hunter2"}]}' },
  ])('the refusal of %j holds no secret', (options) => {
    expect(refusal(options)).not.toContain('hunter2');
  });

  test('storage state is read from a file, and a damaged one is not quoted', () => {
    const storageState = join(tempDir(), 'state.json');
    writeFileSync(storageState, `\uFEFF${JSON.stringify({ cookies: [{ name: 'sid', value: '7', domain: 'a.com' }] })}`);
    expect(job({ storageState }).session).toMatchObject({ cookies: [{ name: 'sid', path: '/' }], origins: [] });

    writeFileSync(storageState, '{"cookies":[{"name":"sid","value":"hunter2"}]}');
    expect(refusal({ storageState })).toMatch(/has no valid cookies\[0\]\.domain\.$/);
    writeFileSync(storageState, 'sid=hunter2');
    expect(refusal({ storageState })).toMatch(/" is not JSON\.$/);
  });
});

describe('proxies', () => {
  test('one from the environment is not used for loopback or NO_PROXY', () => {
    const env = { https_proxy: 'low:1', HTTPS_PROXY: 'up:2', ALL_PROXY: 'http://all:3', NO_PROXY: '.corp, a.com' };
    expect(job({ seeds: ['127.0.0.2'] }, env).proxy).toEqual({
      http: 'http://all:3/',
      https: 'http://low:1/',
      bypass: ['.corp', 'a.com', 'localhost', '127.0.0.1', '[::1]', '127.0.0.2'],
    });
  });

  test('one that is asked for takes every request', () => {
    expect(job({ proxy: 'p:1' }, { NO_PROXY: 'localhost', ALL_PROXY: 'socks5://s:2' }).proxy).toEqual({
      http: 'http://p:1/',
      https: 'http://p:1/',
      bypass: [],
    });
  });

  test('NO_PROXY=* turns off even one that could not be used', () => {
    expect(job({}, { NO_PROXY: '*', ALL_PROXY: 'socks5://s:2' }).proxy).toBeUndefined();
  });

  test('SOCKS is refused by the name of its variable', () => {
    expect(refusal({}, { all_proxy: 'socks5://s:1' })).toMatch(/^all_proxy names a socks5 proxy/);
  });
});

describe('Meilisearch', () => {
  test('a local one is optional, and only for a crawl without credentials', () => {
    expect(job({}, { MEILISEARCH_URL: '' }).meili).toEqual({
      url: 'http://127.0.0.1:7700',
      index: 'pages',
      optional: true,
    });
    expect(job({ basicAuth: 'a:b' }, {}).meili).toBeUndefined();
    expect(job({ storageState: { cookies: [] } }, {}).meili).toBeUndefined();
  });

  test('options come before the environment', () => {
    const env = { MEILISEARCH_URL: 'search.a.com/', MEILISEARCH_API_KEY: 'k' };
    expect(job({}, env).meili).toEqual({ url: 'https://search.a.com', key: 'k', index: 'pages', optional: false });
    expect(job({ meiliUrl: 'b.com/meili', meiliKey: 'j' }, env).meili).toMatchObject({
      url: 'https://b.com/meili',
      key: 'j',
    });
    expect(job({ meili: false }, env).meili).toBeUndefined();
  });
});
