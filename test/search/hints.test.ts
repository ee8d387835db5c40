import { expect, test } from 'vitest';
import { type CrawlOptions, crawl, search } from '../../src/index.ts';
import { startMeili } from '../support/meili.ts';
import { htmlDocument, page, type Routes, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const text = (topic: string, count = 5): string =>
  Array.from({ length: count }, (_, n) => `<p>This is sentence number ${n} on the subject of ${topic}.</p>`).join('');
const inLang = (lang: string, html: string): string => html.replace('lang="en"', `lang="${lang}"`);
const version = (name: string): string => `<meta name="docsearch:version" content="${name}">`;
const canonical = (path: string): string => `<link rel="canonical" href="${path}">`;
const hreflang = (paths: Record<string, string>): string =>
  Object.entries(paths)
    .map(([lang, path]) => `<link rel="alternate" hreflang="${lang}" href="${path}">`)
    .join('');
/** Every such page has a sentence of its own, and the word that the tests search for. */
const about = (own: string, shared: string, head = ''): string =>
  page('Zeppelin', { body: `${text(shared)}<p>Only ${own}.</p>`, head });

async function crawled(routes: Routes, options: Partial<CrawlOptions> = {}) {
  const site = await serve({ '/': page('Home', { links: Object.keys(routes) }), ...routes });
  const settings = { dataDir: tempDir(), meili: false, ...options };
  const again = (more: Partial<CrawlOptions> = {}) =>
    crawl({ seeds: [site.url()], render: 'never', visitAll: ['.'], ...settings, ...more });
  await again();
  const { dataDir, meili, meiliUrl, meiliKey } = settings;
  async function find(query: string, preferLang?: string): Promise<string[]> {
    const { hits } = await search({ query, preferLang, dataDir, meili, meiliUrl, meiliKey });
    return hits.map(({ url }) => url.replace(site.origin, ''));
  }
  return { site, find, again };
}

test.for<[string, Routes, string[]]>([
  [
    'stated versions, in folders of any name',
    {
      '/upcoming/a': about('1', 'x', version('current')),
      '/a': about('2', 'y', version('2.0')),
      '/legacy/a': about('3', 'z', version('1.0')),
      '/upcoming/b': page('B', { head: version('current') }),
      '/b': page('B2', { head: version('2.0') }),
    },
    ['/a'],
  ],
  [
    'numbered folders with like texts',
    { '/3.9/a': about('1', 'x'), '/3.10/a': about('2', 'x'), '/dev/a': about('3', 'x') },
    ['/3.10/a'],
  ],
  [
    'like texts in short Japanese sentences',
    {
      '/v1/a': page('Zeppelin', { body: '<p>設定ファイルを開きます。一行ずつ値を読み込みます。</p>' }),
      '/v2/a': page('Zeppelin', {
        body: '<p>設定ファイルを開きます。一行ずつ値を読み込みます。区切り文字は変更できます。</p>',
      }),
    },
    ['/v2/a'],
  ],
  [
    'like texts in Hindi, whose sentences end in a danda',
    {
      '/v1/a': page('Zeppelin', { body: '<p>पहले फ़ाइल खोलें। फिर हर पंक्ति पढ़ें।</p>' }),
      '/v2/a': page('Zeppelin', { body: '<p>पहले फ़ाइल खोलें। फिर हर पंक्ति पढ़ें। अंत में फ़ाइल बंद करें।</p>' }),
    },
    ['/v2/a'],
  ],
  ['whole numbers beside a stable folder', { '/15/a': about('1', 'x'), '/current/a': about('2', 'x') }, ['/current/a']],
  [
    'a canonical at the same path',
    { '/v2/a': about('1', 'x', canonical('/v1/a')), '/v1/a': about('2', 'y') },
    ['/v1/a'],
  ],
  [
    'a canonical with a like text',
    { '/old-name': about('1', 'x', canonical('/new-name')), '/new-name': about('2', 'x') },
    ['/new-name'],
  ],
  ['language folders', { '/de/a': inLang('de', about('1', 'x')), '/a': about('2', 'y') }, ['/a']],
  [
    'language extensions',
    { '/a.de.html': inLang('de', about('1', 'x')), '/a.en.html': about('2', 'y') },
    ['/a.en.html'],
  ],
  ['a language parameter', { '/a?hl=pt-BR': inLang('pt-BR', about('1', 'x')), '/a': about('2', 'y') }, ['/a']],
  [
    'translated addresses that hreflang ties',
    {
      '/luftschiff': inLang('de', about('1', 'x', hreflang({ de: '/luftschiff', en: '/ship' }))),
      '/ship': about('2', 'y', hreflang({ de: '/luftschiff' })),
    },
    ['/ship'],
  ],
  [
    'no pages that only share a wrong canonical',
    { '/a': about('1', 'x', canonical('/c')), '/b': about('2', 'y', canonical('/c')), '/c': about('3', 'z') },
    ['/a', '/b', '/c'],
  ],
  [
    'no pages that share the hreflang of a template',
    {
      '/a': about('1', 'x', hreflang({ de: '/' })),
      '/b': about('2', 'y', hreflang({ de: '/' })),
      '/c': inLang('de', about('3', 'z', hreflang({ de: '/' }))),
    },
    ['/a', '/b', '/c'],
  ],
  [
    'no records that a number tells apart',
    { '/users/1/a': about('1', 'x'), '/users/2/a': about('2', 'x') },
    ['/users/1/a', '/users/2/a'],
  ],
  [
    'no release notes',
    {
      '/notes/1.0': about('1', 'x'),
      '/notes/2.0': about('2', 'x'),
      '/1.0/a': about('3', 'y'),
      '/2.0/a': about('4', 'z'),
    },
    ['/1.0/a', '/2.0/a', '/notes/1.0', '/notes/2.0'],
  ],
])('search folds %s', async ([, routes, hits]) => {
  expect((await (await crawled(routes)).find('zeppelin')).sort()).toEqual(hits);
});

test('an all-in-one page and an index are no hits beside the pages that they repeat', async () => {
  const topics = ['apples', 'pears', 'plums', 'figs'];
  const entries = Array.from(
    { length: 120 },
    (_, n) => `<li><a href="/${topics[n % 4]}#${n}">On ${topics[n % 4]}, ${n}</a></li>`,
  );
  const { find } = await crawled({
    ...Object.fromEntries(topics.map((topic) => [`/${topic}`, page(topic, { body: text(topic) })])),
    '/all': page('Manual', { body: topics.map((topic) => text(topic)).join('') }),
    '/index-of-terms': htmlDocument(
      'Terms',
      `<main><h1>Terms</h1><p>From A to Z.</p><ul>${entries.join('')}</ul></main>`,
    ),
    '/quoting': page('Review', { body: text('pears', 2) + text('reviews') }),
  });
  expect(await find('pears')).toEqual(['/pears', '/quoting']);
  expect(await find('manual')).toEqual(['/all']);
});

test.for(['the embedded index', 'Meilisearch'])(
  'in %s, hints follow the site though a document stays as it is',
  async (engine) => {
    const meili = engine === 'Meilisearch' ? await startMeili() : undefined;
    const linking = (label: string): string =>
      page('Guide', { body: `${text('guides')}<p>See <a href="/plans">${label}</a> for more on that.</p>` });
    const { site, find, again } = await crawled(
      {
        '/guide': linking('the tariffs'),
        '/plans': page('Plans'),
        '/k': page('Kubernetes'),
        '/blog/k': page('Kubernetes news'),
      },
      meili && { meili: true, meiliUrl: meili.url, meiliKey: meili.key },
    );
    expect([await find('tariffs'), await find('k8s'), await find('kubernetes')]).toEqual([
      ['/plans', '/guide'],
      [],
      ['/k', '/blog/k'],
    ]);

    site.routes['/guide'] = linking('our prices');
    const { targets } = await again({ boost: ['/blog/=3'], synonyms: ['k8s, Kubernetes'] });
    expect(targets[0]?.changed).toEqual([site.url('/guide')]);
    expect([await find('tariffs'), await find('prices'), await find('k8s')]).toEqual([
      [],
      ['/plans', '/guide'],
      ['/blog/k', '/k'],
    ]);

    await again({ seeds: [site.url('/plans')], maxPages: 1 });
    expect(await find('prices')).toEqual(['/plans', '/guide']);
  },
);

test('an index that is distinct by URL comes to tell the case of URLs apart', async () => {
  const meili = await startMeili();
  await meili.call('PATCH', '/indexes/pages/settings', { distinctAttribute: 'url' });
  await crawled(
    { '/Request': about('1', 'x'), '/request': about('2', 'y') },
    { meili: true, meiliUrl: meili.url, meiliKey: meili.key },
  );
  expect(await meili.call('POST', '/indexes/pages/search', { q: 'zeppelin' })).toMatchObject({ estimatedTotalHits: 2 });
});

test('an index of section records answers with one hit for each page', async () => {
  const meili = await startMeili();
  const body =
    '<h2 id="up">Take-off</h2><p>A &lt;zeppelin&gt; rises.</p><h2 id="down">Landing a zeppelin</h2><p>Slowly.</p>';
  const options = { meili: true, meiliUrl: meili.url, meiliKey: meili.key };
  const { site } = await crawled({ '/a': page('Flying', { body }) }, { ...options, format: 'docsearch' });
  expect(await search({ ...options, query: 'zepelin' })).toMatchObject({
    total: 1,
    hits: [{ url: site.url('/a'), title: 'Flying', section: { anchor: 'down' }, otherSections: [{ anchor: 'up' }] }],
  });
  expect((await search({ ...options, query: 'rises' })).hits[0]?.snippet).toBe('A <zeppelin> rises.');
});

test.for([
  [{ boost: ['api=2'] }, 'must have the form "/path=2"'],
  [{ boost: ['/api=0'] }, 'with a number above 0'],
  [{ synonyms: ['k8s'] }, 'two or more words'],
] as [Partial<CrawlOptions>, string][])('%j is refused', async ([options, message]) => {
  await expect(crawl({ seeds: ['http://127.0.0.1/'], ...options })).rejects.toThrow(message);
});
