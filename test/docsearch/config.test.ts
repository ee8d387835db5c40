import { expect, test } from 'vitest';
import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { createScraperJob } from '../../src/job/docs-scraper/create-job.ts';
import { type Environment, LIBRARY } from '../../src/job/front-end.ts';
import { readJobFile } from '../../src/job/job-file.ts';
import type { CrawlOptions } from '../../src/job/options.ts';
import type { Scraped } from '../../src/model/docsearch.ts';
import { htmlDocument } from '../support/site.ts';

const BASE = {
  index_uid: 'docs',
  start_urls: ['https://a.com/docs/'],
  selectors: { lvl0: 'h1', lvl1: 'h2', text: 'p' },
};

function jobOf(
  config: object,
  flags: Partial<CrawlOptions> = { meili: false },
  env: Environment = {},
): ReturnType<typeof createScraperJob> {
  return createScraperJob({ name: 'c.json', content: { ...BASE, ...config } }, flags, { ...LIBRARY, env });
}

async function scrape(config: object, body: string, url = 'https://a.com/docs/x'): Promise<Scraped> {
  const extract = await createExtractor((await jobOf(config)).job);
  return extract(parseHtml(htmlDocument('Title', body), url)!).reading.scraped!;
}

test('each text stands under the headings before it', async () => {
  const body =
    '<h1>A</h1><h2 id="b">B: <a href="#b">#</a></h2><p>On<i>e</i>.</p><p class="ad">Buy</p><h1>C</h1><p>Two</p>';
  expect((await scrape({ selectors_exclude: ['.ad'] }, body)).passages).toEqual([
    { trail: ['A', null], level: 0, anchor: '' },
    { trail: ['A', 'B'], level: 1, anchor: 'b' },
    { trail: ['A', 'B'], content: 'One', anchor: 'b' },
    { trail: ['C', null], level: 0, anchor: '' },
    { trail: ['C', null], content: 'Two', anchor: '' },
  ]);
  expect((await scrape({ only_content_level: true }, body)).passages).toHaveLength(3);
  expect((await scrape({ min_indexed_level: 1 }, body)).passages).toHaveLength(4);
});

test.for([
  ["(//nav//a[contains(@class, 'on')]/text() | //aside/b)[last()]", 'Guides'],
  ["//a[contains(text(), 'Gui')]/preceding-sibling::a[1]", 'Home'],
  ['//nav[normalize-space(a) = "Home"]/@aria-label', 'Menu'],
  ['string(/html/@lang)', 'en'],
  ['//table', 'Default'],
  ['', 'Default'],
] as const)('the XPath %j gives a global level', async ([selector, lvl0]) => {
  const selectors = { lvl0: { selector, type: 'xpath', global: true, default_value: 'Default' }, text: 'p' };
  const body =
    '<p>Text</p><nav aria-label="Menu"><a class="on">Home</a><a class="x on">Guides<br></a><a>a<br>b</a></nav>';
  expect((await scrape({ selectors }, body)).passages).toEqual([{ trail: [lvl0], content: 'Text', anchor: '' }]);
});

test('kept tags are the only markup, and lose their attributes', async () => {
  const body = '<p><code onclick="x()">&lt;b&gt;</code> &amp;lt; \ufdd0img\ufdd1 <b>R&amp;D</b> &gt;</p>';
  expect((await scrape({ keep_tags: ['code'] }, body)).passages[0]?.content).toBe(
    '<code>&lt;b&gt;</code> &amp;lt; img R&D &gt;',
  );
});

test('a start URL brings its variables, fields and selectors', async () => {
  const config = {
    start_urls: [
      {
        url: 'https://a.com/(?P<version>.*?)/api/',
        variables: { version: ['1.0', 2] },
        page_rank: 5,
        selectors_key: 'api',
      },
    ],
    selectors: { default: BASE.selectors, api: { lvl0: 'dt', lang: { selector: '/html/@lang', type: 'xpath' } } },
  };
  expect((await jobOf(config)).job.seeds).toEqual(['https://a.com/1.0/api/', 'https://a.com/2/api/']);
  expect(
    await scrape(config, '<meta name="docs-scraper:beta" content="true"><dt>f()</dt>', 'http://a.com/2/api/f'),
  ).toEqual({
    passages: [{ trail: ['f()'], level: 0, anchor: '' }],
    fields: { tags: [], page_rank: 5, lang: 'en', beta: true },
    variables: { version: '2' },
  });
});

test("docs-scraper's variables are read, and flags come before them and the file", async () => {
  const env = {
    MEILISEARCH_HOST_URL: 'https://s.a.com',
    MEILISEARCH_API_KEY: 'k',
    DOCS_SCRAPER_BASICAUTH_USERNAME: 'u',
    DOCS_SCRAPER_BASICAUTH_PASSWORD: 'p',
    CF_ACCESS_CLIENT_ID: 'i',
    CF_ACCESS_CLIENT_SECRET: 's',
    RENDER_CRAWL_HEADERS: 'X-A: 1\r\n\nX-B: 2',
  };
  const { job } = await jobOf({ user_agent: 'file' }, { index: 'other' }, env);
  expect(job).toMatchObject({ userAgent: 'file', meili: { url: 'https://s.a.com', key: 'k', index: 'other' } });
  expect(job.credentials).toEqual({
    'https://a.com': {
      authorization: 'Basic dTpw',
      'cf-access-client-id': 'i',
      'cf-access-client-secret': 's',
      'x-a': '1',
      'x-b': '2',
    },
  });
  expect((await jobOf({}, { meili: false }, env)).job.meili).toBeUndefined();
});

test('what the scraper let pass is taken as it was meant', async () => {
  const start_urls = [{ url: 'https://(www.)?a.com/docs/', selectors_key: 'api', tags: 'guide' }];
  const { job, warnings } = await jobOf(
    { start_urls, index_uid: null, index_name: 'jet.js' },
    { meiliUrl: 'localhost:1' },
  );
  expect(job).toMatchObject({
    seeds: ['https://a.com/docs/'],
    meili: { index: 'jet_js' },
    scrape: { startUrls: [{ selectorsKey: 'default', fields: { tags: ['guide'] } }] },
  });
  expect(warnings).toEqual([
    expect.stringContaining('the index is jet_js'),
    expect.stringContaining('has no set "api"'),
  ]);
});

test('a key that has no effect is named', async () => {
  const selectors = { lvl0: { selector: 'h1', attributes: {} }, lvl2: 'h3' };
  const { warnings } = await jobOf({ selectors, stop_url: [], nb_hits_max: 5, strict_redirect: true, js_render: true });
  expect(warnings).toEqual([
    'c.json: stop_url is not supported and has no effect (a slip for stop_urls?).',
    'c.json: nb_hits_max is not supported and has no effect.',
    'c.json: selectors.lvl0.attributes is not supported and has no effect.',
    expect.stringContaining('selectors.lvl2 has no effect'),
  ]);
});

test.for([
  [{ start_urls: [] }, 'start_urls or sitemap_urls must name a URL'],
  [{ start_urls: 'a.com' }, 'start_urls must be a list'],
  [{ start_urls: ['/docs'] }, 'start_urls[0] must be an http or https URL'],
  [{ start_urls: ['https://a.com/(?P<v>.*?)/'] }, 'start_urls[0].variables must list the values of "v"'],
  [{ index_uid: 'a b' }, 'index_uid must be a name of letters'],
  [{ stop_urls: ['('] }, 'stop_urls[0] must be a regular expression'],
  [{ selectors: null }, 'selectors must be given'],
  [{ selectors: { lvl0: '//h1' } }, 'selectors.lvl0 must be a CSS selector, not "//h1"; for XPath'],
  [{ selectors: { lvl0: { selector: '//h1[', type: 'xpath' } } }, 'selectors.lvl0 must be XPath'],
] as const)('%j is refused', async ([config, message]) => {
  await expect(jobOf(config)).rejects.toThrow(`c.json: ${message}`);
});

test('what is no config is refused without being quoted', () => {
  expect(readJobFile('package.json').kind).toBe('manifest');
  expect(() => readJobFile('{\n"index_uid": "hunter2",\n}')).toThrow(
    /^The config is not valid JSON \(line 3\)\. [^2]*$/,
  );
});
