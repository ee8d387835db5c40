import { expect, test } from 'vitest';
import { type Options, star, subject } from '../crawl/harness.ts';
import { runCli } from '../support/cli.ts';
import { type Meili, startMeili } from '../support/meili.ts';
import { page, serve, status } from '../support/site.ts';
import { fillAsScraper, recordsIn, textsIn } from './records.ts';

function into(meili: Meili): Options {
  return { meiliUrl: meili.url, meiliKey: meili.key, index: 'docs', format: 'docsearch' };
}

const GUIDE = '<p>Intro.</p><h2 id="linux">Linux</h2><p>Use apt.</p><h3 id="a b">Q&amp;A</h3><p>Is 1 &lt; "2"?</p>';

test('sections become records, and only a changed page is written again', async () => {
  const meili = await startMeili();
  const routes = { '/': page('Home', { links: ['/guide'] }), '/guide': page('Guide', { body: GUIDE }) };
  const { site, crawl } = await subject(routes, into(meili));
  await crawl();

  expect((await recordsIn(meili)).find(({ content }) => content?.startsWith('Is'))).toMatchObject({
    hierarchy_lvl0: 'Guide',
    hierarchy_lvl1: 'Guide',
    hierarchy_lvl2: 'Linux',
    hierarchy_lvl3: 'Q&A',
    hierarchy_lvl6: null,
    hierarchy_radio_lvl3: null,
    content: 'Is 1 &lt; &quot;2&quot;?',
    url: site.url('/guide#a%20b'),
    url_without_anchor: site.url('/guide'),
    lang: 'en',
    level: 0,
  });
  expect(await meili.call('GET', '/indexes/docs')).toMatchObject({ primaryKey: 'objectID' });
  const { hits } = await meili.call('POST', '/indexes/docs/search', { q: 'linux', filter: 'lang = en', limit: 1 });
  expect(hits).toMatchObject([{ url: site.url('/guide#linux'), hierarchy_radio_lvl2: 'Linux', content: null }]);

  const tasks = await meili.call('GET', '/tasks');
  expect((await crawl()).targets[0]).toMatchObject({ changed: [], unchanged: 2 });
  expect(await meili.call('GET', '/tasks')).toEqual(tasks);

  site.routes['/guide'] = page('Guide', { body: '<p>Shorter.</p>' });
  expect((await crawl()).holds).toMatchObject([{ cause: 'text-lost' }]);
  expect((await crawl()).targets[0]).toMatchObject({ changed: [site.url('/guide')], unchanged: 1 });
  expect(await textsIn(meili)).toEqual(['/ All about Home.', '/guide Shorter.']);
});

test.for([
  ['pages', 'docsearch'],
  ['docsearch', 'pages'],
] as const)('an index of %s can become one of %s and go back', async ([first, second]) => {
  const meili = await startMeili();
  const { crawl } = await subject({ '/': page('Guide', { body: GUIDE }) }, into(meili));
  for (const format of [first, second, first]) {
    await crawl({ format });
    expect(await recordsIn(meili)).toHaveLength(format === 'pages' ? 1 : 6);
    const field = format === 'pages' ? 'title' : 'hierarchy_lvl1';
    const { hits } = await meili.call('POST', '/indexes/docs/search', {
      q: 'guide',
      attributesToSearchOn: [field],
      limit: 1,
    });
    expect(hits).toMatchObject([{ [field]: 'Guide' }]);
  }
});

test("docs-scraper's records give way page by page, and only to a good reading", async () => {
  const meili = await startMeili();
  const { site, crawl } = await subject({ ...star(3), '/p2': status(503), '/p3': status(404) }, into(meili));
  await fillAsScraper(meili, {
    [site.url('/p1#one')]: 'Old one',
    [site.url('/p1#two').replace('http:', 'https:')]: 'Old two',
    [site.url('/p2')]: 'Old, and failing',
    [site.url('/p3')]: 'Old, and gone',
    'https://elsewhere.example/p1': 'Of another site',
  });
  await expect(crawl({ format: 'pages' })).rejects.toThrow('Take it over with --format docsearch');

  const { targets } = await crawl();
  expect(targets[0]).toMatchObject({
    added: [site.url()],
    changed: [site.url('/p1')],
    removed: [{ url: site.url('/p3') }],
  });
  expect(await textsIn(meili)).toEqual([
    '/ All about Home.',
    '/p1 All about Page /p1.',
    '/p2 Old, and failing',
    'https://elsewhere.example/p1 Of another site',
  ]);
});

test("the guards hold for docs-scraper's pages too", async () => {
  const meili = await startMeili();
  const { site, crawl } = await subject({ '/': page('Home') }, into(meili));
  const old = Array.from({ length: 24 }, (_, at) => [site.url(`/p${at >> 1}#s${at}`), `Text ${at}`]);
  await fillAsScraper(meili, Object.fromEntries(old));
  const before = await textsIn(meili);

  expect(await crawl()).toMatchObject({ status: 'refused', problem: expect.stringContaining('12 of the 12 pages') });
  site.routes = { '/robots.txt': status(404), '/sitemap.xml': status(404), '*': page('Down for maintenance') };
  await crawl();
  expect(await textsIn(meili)).toEqual(expect.arrayContaining(before));
});

test.for([undefined, 'pages', 'docsearch'] as const)('--expect is checked in an index of format %s', async (format) => {
  const meili = format && (await startMeili());
  const site = await serve({ '/': page('Home', { links: ['/guide/'] }), '/guide/': page('Guide', { body: GUIDE }) });
  const index = meili ? ['--meili-url', meili.url, '--meili-key', meili.key, '--format', format] : ['--no-meili'];
  const args = [site.origin, '--render', 'never', ...index, '--expect', 'use apt=/guide'];

  expect(await runCli(args)).toMatchObject({ code: 0, stdout: expect.stringContaining('Expected hits: 1 of 1 found') });
  const missed = await runCli([...args, '--expect', 'apt=/', '--json']);
  expect(missed.code).toBe(1);
  expect(missed.stderr).toContain(`a search for "apt" does not lead to /: its first hits are ${site.url('/guide/')}.`);
  expect(JSON.parse(missed.stdout)).toMatchObject({
    status: 'published',
    expectations: [{ met: true }, { met: false }],
  });
});
