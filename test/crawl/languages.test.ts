import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { bothWays } from '../shortcuts/both-ways.ts';
import {
  app,
  type Handler,
  html,
  htmlDocument,
  json,
  page,
  type Route,
  type Routes,
  redirect,
  serve,
  status,
  text,
  xml,
} from '../support/site.ts';
import { numbered, type Options, pathOf, subject } from './harness.ts';

const ENGLISH = 'The library is closed on Sundays, and books that are overdue can be returned to you by post.';
const GERMAN = 'Die Bibliothek ist am Sonntag nicht geöffnet, und Bücher können mit der Post geschickt werden.';

const inLang = (lang: string, markup: string): string => markup.replace(' lang="en"', lang && ` lang="${lang}"`);
const alternate = (lang: string, href: string): string => `<link rel="alternate" hreflang="${lang}" href="${href}">`;
const inHeader = (lang: string, href: string) => ({ link: `<${href}>; rel="alternate"; hreflang="${lang}"` });

function stored(dataDir: string, field: 'lang' | 'content'): Record<string, string> {
  const store = openPublishedStore(dataDir);
  try {
    return Object.fromEntries([...store.documents()].map((document) => [pathOf(document.url), document[field]]));
  } finally {
    store.close();
  }
}

async function read(routes: Routes, field: 'lang' | 'content', options: Options = {}): Promise<Record<string, string>> {
  const { crawl, dataDir } = await subject(routes);
  await crawl(options);
  return stored(dataDir, field);
}

test.each(['never', 'always'] as const)('heads, headers and sitemaps lead to translations (%s)', async (render) => {
  const other = await serve({});
  const feed = '<link rel="alternate" hreflang="de" type="application/rss+xml" href="/feed">';
  const head = [alternate('de', '/de/'), alternate('it', '/barred'), alternate('nl', other.url()), feed].join('');
  const listed = ['/es/', other.url()].map((href) => `<xhtml:link rel="alternate" hreflang="es" href="${href}"/>`);
  const { site, crawl } = await subject({
    '/robots.txt': text('User-agent: *\nDisallow: /barred'),
    '/sitemap.xml': xml(`<urlset><url><loc>/</loc>${listed.join('')}</url></urlset>`),
    '/': html(page('Home', { head }), inHeader('fr', '/fr/')),
    '/de/': page('Start', { head: `<meta name="robots" content="nofollow">${alternate('da', '/da/')}` }),
    '/fr/': page('Accueil'),
    '/es/': page('Inicio'),
  });
  const { heldPaths, notices } = await crawl({ render });
  expect(heldPaths).toEqual(['/', '/de/', '/es/', '/fr/']);
  expect(notices.join()).not.toContain('--map-origin');
  expect([...['/feed', '/barred', '/da/'].map(site.hits), other.requests.length]).toEqual([0, 0, 0, 0]);
});

test('a translation stays while a revalidated page names it, and comes and goes with the header', async () => {
  const home = page('Home', { links: numbered(4) });
  const tagged =
    (headers: object): Handler =>
    (req, res) =>
      req.headers['if-none-match'] ? res.writeHead(304, { ...headers }).end() : html(home, { etag: '"1"', ...headers });
  const { site, crawl } = await subject({ '/': tagged({}), '/de/': page('Start') });
  for (const path of numbered(4)) site.routes[path] = page(path);
  await crawl();
  site.routes['/'] = tagged(inHeader('de', '/de/'));
  expect((await crawl()).heldPaths).toContain('/de/');
  expect(await crawl()).toMatchObject({ paths: { revalidated: 6 }, removed: 0 });
  site.routes['/'] = home;
  expect((await crawl()).heldPaths).not.toContain('/de/');
});

test('a check reports a translation that is gone, and leaves those of other origins alone', async () => {
  const production = await serve({});
  const head = alternate('de', '/de/') + alternate('es', production.url('/es/'));
  const site = await serve({ '/': html(page('Home', { head }), inHeader('fr', '/fr/')) });
  const { findings } = await check({ seeds: [site.origin] });
  expect(findings.map(({ rule, url }) => `${rule} ${pathOf(url)}`).sort()).toEqual([
    'broken-link /de/',
    'broken-link /fr/',
  ]);
  expect(production.requests).toEqual([]);
});

test.each(['never', 'always'] as const)('a page without `lang` gets the one that it implies (%s)', async (render) => {
  const bare = (title: string, body?: string, head?: string) => inLang('', page(title, { body, head }));
  const routes: Routes = {
    '/stated': html(page('Stated', { head: alternate('fr', '/stated') }), { 'content-language': 'fr' }),
    '/head': html(bare('Head', '', alternate('fr-ca', '/head')), { 'content-language': 'es' }),
    '/link': html(bare('Link'), { ...inHeader('it', '/link'), 'content-language': 'es' }),
    '/header': html(bare('Header', ENGLISH), { 'content-language': 'es' }),
    '/echo': html(bare('Echo'), { 'content-language': 'und' }),
    '/several': html(bare('Several', GERMAN), { 'content-language': 'en, de' }),
    '/fr/short': bare('Court'),
    '/it/desk': bare('Desk', ENGLISH),
  };
  routes['/'] = page('Home', { links: Object.keys(routes) });
  expect(await read(routes, 'lang', { render })).toEqual({
    ...{ '/': 'en', '/stated': 'en', '/head': 'fr-CA', '/link': 'it', '/header': 'es' },
    ...{ '/echo': '', '/several': 'de', '/fr/short': 'fr', '/it/desk': 'en' },
  });
});

test('routes of an app get the translations and the languages that full loads get', async () => {
  const source = `const show = () => {
    const path = location.pathname;
    document.title = path;
    document.querySelector('link')?.remove();
    if (path.slice(2) == 12) document.head.insertAdjacentHTML('beforeend', '${alternate('fr', '/fr')}');
    const links = Array.from({ length: 14 }, (_, n) => '<a href=/p' + (n + 1) + '>Link</a>').join(' ');
    main.innerHTML = '<h1>' + path + '</h1><p>' + path + (/[02468]$/.test(path) ? ' ${GERMAN}' : ' ${ENGLISH}') + '</p>' + links;
  };
  addEventListener('popstate', show);
  show();`;
  const shell = inLang('', app('Shell', source));
  const home = html(shell);
  const routes: Routes = { '/': home, '/fr': home, '/es': home };
  for (const path of numbered(14)) routes[path] = html(shell, path === '/p13' ? inHeader('es', '/es') : {});
  expect((await bothWays(routes, 17)).paths['in-app']).toBeGreaterThan(0);
});

test('without `lang`, each language loses its own boilerplate, and a short page that of the site', async () => {
  const routes: Routes = {};
  const add = (path: string, body: string, footer: string): void => {
    routes[path] = inLang('', htmlDocument(path, `<p>${path} ${body}</p><p>Town hall</p><p>${footer}</p>`));
  };
  for (const path of numbered(3)) add(`/a${path}`, ENGLISH, 'Legal notice');
  for (const path of numbered(3)) add(`/b${path}`, GERMAN, 'Impressum');
  add('/short', 'Map', '');
  routes['/'] = page('Home', { links: Object.keys(routes) });
  expect(await read(routes, 'content')).toMatchObject({ '/b/p1': `/b/p1 ${GERMAN}`, '/short': '/short Map' });
});

test.each([
  ['en', ['/de/a', '/en/a'], '/en/a'],
  ['', ['/de/a', '/en/a'], '/en/a'],
  ['en', ['/a.de.html', '/a.en.html'], '/a.en.html'],
  ['en', ['/de/a', '/manual/a'], '/manual/a'],
  ['en', ['/it/a', '/en-us/a'], '/en-us/a'],
  ['en-US', ['/en-gb/a', '/en-us/a'], '/en-us/a'],
  ['en', ['/a', '/a?lang=en'], '/a'],
  ['en', ['/id/7', '/articles/7'], '/id/7'],
])('of equal pages with lang="%s" at %j, %s stays', async (lang, links, winner) => {
  const { site, crawl } = await subject({ '/': page('Home', { links }) });
  for (const path of links) site.routes[path] = inLang(lang, page('Hours', { body: ENGLISH }));
  expect((await crawl()).heldPaths).toEqual(['/', winner]);
});

test.each([
  [{}, 'und', 'fr 1 janvier 1970'],
  [{ locale: 'de-AT' }, 'de-AT', 'de-AT 1. Jänner 1970'],
  [{ headers: { 'Accept-Language': 'es,it;q=0.5' } }, 'es,it;q=0.5', 'es 1 de enero de 1970'],
])('with %j, browser and plain requests ask for %s', async (options, header, shown) => {
  const source = `await (await fetch('/data')).json();
    main.textContent = navigator.language + ' ' + new Date(0).toLocaleDateString(undefined, { dateStyle: 'long' })`;
  const { site, crawl, dataDir } = await subject({ '/': inLang('fr', app('Date', source)), '/data': json(1) });
  await crawl({ render: 'auto', ...options });
  expect((await crawl({ render: 'auto', ...options })).paths.revalidated).toBe(1);
  const asked = site.requests.filter(({ path }) => path === '/' || path === '/data');
  expect(new Set(asked.map(({ headers }) => headers['accept-language']))).toEqual(new Set([header]));
  expect(stored(dataDir, 'content')).toEqual({ '/': shown });
});

test('scripts leave a page in its own language, and those that need a language get one', async () => {
  const leaves = (condition: string): string => `<script>if (${condition}) location.replace('/en/')</script>`;
  const german = (lang: string, head: string): string => inLang(lang, page(head.length.toString(), { head }));
  const routes: Routes = {
    '/navigator': german('de', leaves("!navigator.languages[0].startsWith('de')")),
    '/intl': german('de', leaves("Intl.DateTimeFormat().resolvedOptions().locale !== 'de'")),
    '/unstated': german('', leaves("navigator.language.startsWith('en')")),
    '/faulty': german('', `${leaves('/^en/.test(navigator.language)')}<script>unrelated()</script>`),
    '/format': inLang(
      '',
      app('Format', 'main.textContent = [new Intl.DateTimeFormat(navigator.language).format(0), 1e3.toLocaleString()]'),
    ),
    '/region': inLang('', app('Region', "main.textContent = navigator.language.split('-')[1].toLowerCase()")),
    '/file': inLang(
      '',
      app('File', "const answer = await fetch('/t/' + navigator.language); main.textContent = await answer.text()"),
    ),
    '/default': inLang(
      '',
      app(
        'Default',
        `const answer = await fetch('/t/' + navigator.language);
        main.textContent = await (answer.ok ? answer : await fetch('/t/de')).text()`,
      ),
    ),
    '/jump': inLang('', app('Jump', "location.replace('/' + navigator.language.slice(0, 2) + '/')")),
  };
  const paths = Object.keys(routes);
  Object.assign(routes, { '/': page('Home', { links: paths }), '/t/en-US': text('Hello'), '/t/de': text('Hallo') });
  const documents = await read({ ...routes, '/en/': page('English') }, 'content', { render: 'always' });
  expect(Object.keys(documents).sort()).toEqual(['/', '/en/', ...paths.filter((path) => path !== '/jump')].sort());
  expect(documents).toMatchObject({
    '/format': '1/1/1970,1,000',
    '/region': 'us',
    '/file': 'Hello',
    '/default': 'Hallo',
  });
});

test.each(['never', 'always'] as const)('servers that negotiate answer (%s)', async (render) => {
  const by =
    (choose: (asked: string) => Route): Handler =>
    (req) =>
      choose(req.headers['accept-language'] ?? '');
  const routes: Routes = {
    '/strict': by((asked) => (/\*|de/.test(asked) ? page('Deutsch') : status(406))),
    '/stricter': by((asked) => (asked.startsWith('en') ? page('English') : status(406))),
    '/parses': by((asked) => (asked.includes('*') ? status(500) : page('Parsed'))),
    '/jump': by((asked) => redirect(`/${asked.slice(0, 2)}/`)),
    '/never': status(406),
    '/app': app('App', "main.textContent = await (await fetch('/words')).text()"),
  };
  Object.assign(routes, { '/': page('Home', { links: Object.keys(routes) }), '/en/': page('Front') });
  routes['/words'] = by((asked) => (asked.includes('*') ? text('Worte') : status(406)));
  const { '/app': words, ...others } = await read(routes, 'content', { render, concurrency: 1 });
  expect(Object.keys(others)).toEqual(['/', '/en/', '/parses', '/strict', '/stricter']);
  expect(words).toBe(render === 'always' ? 'Worte' : undefined);
});
