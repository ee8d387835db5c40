import { describe, expect, test } from 'vitest';
import { type CrawlOptions, type CrawlResult, crawl, explain } from '../../src/index.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { app, htmlDocument, linksTo, page, type Site, serve, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { scripted } from './browser.ts';

/** The result, with the text of each document by what follows the origin in its URL. */
async function crawlSite(
  site: Site,
  options: Partial<CrawlOptions> = {},
): Promise<CrawlResult & { texts: Record<string, string> }> {
  const dataDir = tempDir();
  const result = await crawl({ seeds: [site.origin], dataDir, render: 'always', ...options });
  const store = openPublishedStore(dataDir);
  const documents = [...store.documents(result.sites)];
  store.close();
  return { ...result, texts: Object.fromEntries(documents.map((d) => [d.url.replace(site.origin, ''), d.content])) };
}

/** An app that answers 200 for everything. `fallback` is an expression. */
function routed(views: Record<string, string>, fallback: string): Promise<Site> {
  const source = `const views = ${JSON.stringify(views)}, path = location.hash.slice(1) || location.pathname;
    main.innerHTML = views[path] ?? ${fallback}`;
  return serve({ '*': app('App', source) });
}

describe('soft 404s', () => {
  test('are reported with the page that links to them, below any route, and an article about them is kept', async () => {
    const links = linksTo(['/old', '/docs/old page', '/a/b/c?x=1', '/docs/errors', '/shop/7', '/shop/8']);
    const site = await routed(
      { '/': `<h1>Front</h1>${links}`, '/docs/errors': '<h1>404 Not Found</h1>Why it happens', '/shop/7': 'A kettle' },
      `(path.startsWith('/shop/') ? 'No such product: ' + path.slice(6) : '<h1>404 Not Found</h1>Nothing at ' + path)`,
    );
    const { texts, gone } = await crawlSite(site);

    expect(Object.keys(texts).sort()).toEqual(['/', '/docs/errors', '/shop/7']);
    expect(gone.map(({ rule, foundOn }) => [rule, foundOn])).toEqual(Array(4).fill(['soft-404', site.url()]));
  });

  test('spare a home page that doubles as the fallback', async () => {
    const site = await routed({ '/': `<h1>Front</h1>${linksTo(['/old', '/new'])}`, '/new': 'News' }, `views['/']`);
    expect(Object.keys((await crawlSite(site)).texts).sort()).toEqual(['/', '/new']);
  });

  test('are found among hash routes, and in text without spaces', async () => {
    const site = await routed(
      { '/': `首页${linksTo(['#/old', '#/new'])}`, '/new': '新闻' },
      `'页面' + path + '不存在'`,
    );
    const { texts, gone } = await crawlSite(site);

    expect(texts).toEqual({ '/': '首页Link Link', '/#/new': '新闻' });
    expect(gone).toMatchObject([{ url: site.url('/#/old'), rule: 'soft-404' }]);
  });
});

test('blocks that a site without landmarks repeats are boilerplate, but never inside main', async () => {
  const paths = ['/', '/a', '/b', '/c'];
  const body = (path: string): string =>
    `<div>${linksTo([...paths, '/main'])}</div><div><h1>Page ${path}</h1><h2>Usage</h2><p>Use ${path}</p></div><div>© Mill</div>`;
  const site = await serve({
    ...Object.fromEntries(paths.map((path) => [path, htmlDocument(path, body(path))])),
    '/main': page('Owner', { body: '<p>© Mill</p>' }),
  });

  const { texts } = await crawlSite(site, { render: 'never' });
  expect(texts).toMatchObject({ '/a': 'Page /a\nUsage\nUse /a', '/main': 'Owner\n© Mill' });
});

test('hash routes that only unfold a part of one page are that page', async () => {
  const source = `main.innerHTML = '<h1>API</h1>' + ['list', 'add'].map((name) =>
    '<p><a href="#/pets/' + name + '">' + name + '</a></p>' + (location.hash.endsWith(name) ? '<p>How to ' + name + '</p>' : '')).join('')`;
  const { texts } = await crawlSite(await serve({ '/': app('API', source) }));
  expect(texts).toEqual({ '/': 'API\nlist\nadd\nHow to add\nHow to list' });
});

test('an explorer that changes its address as it unfolds is read in order, and has no dead routes', async () => {
  const source = `main.innerHTML = '<h1>API</h1><a href="#/pets">Pets</a>' + ['list', 'add'].map((name) =>
      '<div><button aria-expanded="false">' + name + '</button></div>').join('');
    main.onclick = ({ target }) => {
      target.ariaExpanded = true; history.pushState(null, '', '#/pets/' + target.textContent);
      target.insertAdjacentHTML('afterend', '<p>How to ' + target.textContent + '</p>');
    }`;
  const { texts, gone, skipped } = await crawlSite(
    await serve({ '/': page('Home', { links: ['/api'] }), '/api': app('API', source) }),
  );

  expect(gone).toEqual([]);
  expect(skipped.map(({ url }) => new URL(url).hash)).toEqual(['#/pets']);
  expect(texts).toEqual({ '/': expect.any(String), '/api': 'API\nPets\nlist\nHow to list\nadd\nHow to add' });
});

test('a page that stays blank fails with its cause', async () => {
  const site = await serve({
    '/': page('Home', { links: ['/app'] }),
    '/app': app('App', `throw new Error('no config')`),
  });
  const { failures } = await crawlSite(site, { maxRetries: 0 });
  expect(failures).toMatchObject([{ url: site.url('/app'), reason: 'stayed blank (Error: no config)' }]);
});

test('routes that only a press reaches are found, signed in only by exploring, and nothing is written', async () => {
  const site = await serve({
    '/': app(
      'Home',
      `main.innerHTML = '<button id="a">Reports</button><div id="b" style="cursor:pointer">Team</div><button id="c">Menu</button><button id="d">Archive</button><form method="post" action="/write"><button>Go</button></form>';
      a.onclick = () => history.pushState(null, '', '/reports'); b.onclick = () => location.assign('/team');
      c.onclick = () => main.insertAdjacentHTML('beforeend', '<a href="/help">Help</a>');
      d.onclick = () => { fetch('/write', { method: 'PUT' }); navigator.sendBeacon('/write'); document.forms[0].submit(); }`,
    ),
    ...Object.fromEntries(['/reports', '/team', '/help'].map((path) => [path, page(path)])),
  });

  const all = ['/', '/help', '/reports', '/team'];
  const headers = { authorization: 'Bearer open-sesame' };
  expect(Object.keys((await crawlSite(site)).texts).sort()).toEqual(all);
  expect(Object.keys((await crawlSite(site, { headers, explore: true })).texts).sort()).toEqual(all);
  expect(Object.keys((await crawlSite(site, { headers })).texts)).toEqual(['/']);
  expect(site.requests.filter(({ method, path }) => method !== 'GET' || path === '/write')).toEqual([]);
});

test("what a press stores on the first page is not seen by the site's other pages", async () => {
  const greeting = `main.append(localStorage.lang ?? 'en', document.cookie)`;
  const picker = `main.innerHTML = '<a href="/next">Next</a> <button>Français</button>';
    main.lastChild.onclick = () => { localStorage.lang = 'fr'; document.cookie = 'lang=fr'; }`;
  const { texts } = await crawlSite(await serve({ '/': app('Home', picker), '/next': app('Next', greeting) }));
  expect(texts['/next']).toBe('en');
});

test('the result says what was not read, with the remedy', async () => {
  const other = await serve({ '/': page('Widget') });
  const buttons = ['Inbox', 'Team', 'Files', 'Reports'].map((label) => `<button>${label}</button>`).join('');
  const site = await serve({ '/': page('App', { body: `${buttons}<iframe src="${other.url()}"></iframe>` }) });
  expect((await crawlSite(site)).omissions).toMatchObject([
    { kind: 'one-page', reason: expect.stringContaining('4 controls'), remedy: expect.stringContaining('--explore') },
    { kind: 'frames', reason: `Frames of ${other.origin}, on 1 page`, urls: [site.url()] },
  ]);

  const feed = await serve({
    '/': scripted(`const more = () => { say('Row').style.height = '900px'; }; more(); onscroll = more`),
  });
  expect((await crawlSite(feed)).omissions).toMatchObject([{ kind: 'partly-read', urls: [feed.url()] }]);
});

test('explain tells what was pressed and what it added', async () => {
  const site = await serve({
    '/': scripted(
      `main.innerHTML += '<button>More</button>'; main.lastChild.onclick = ({ target }) => target.outerHTML = '<a href="/a">Rest</a>'`,
    ),
  });
  const { load } = await explain({ url: site.url(), dataDir: tempDir() });
  expect(load?.presses).toEqual([{ label: 'More', effect: 'added', presses: 1, characters: 4, links: 1 }]);
});

test('explain tells the gates, the load, the wait, the text and the links', async () => {
  const site = await serve({
    '/': scripted(`main.innerHTML += await get('/d')`),
    '/d': text('<a href="/private/a">Late</a>'),
    '/robots.txt': text('User-agent: *\nDisallow: /private'),
  });
  const explainPath = (path: string) => explain({ url: site.url(path), dataDir: tempDir() });

  expect(await explainPath('/')).toMatchObject({
    outcome: { kind: 'indexed' },
    load: { path: 'full', status: 200, wait: { awaited: { request: expect.any(Number) } } },
    page: {
      content: 'Intro\nLate',
      links: [{ url: site.url('/private/a'), refusal: expect.stringMatching('robots') }],
    },
  });
  expect((await explainPath('/private/a')).gates.at(-1)).toMatchObject({ rule: 'robots', refusal: expect.any(String) });
  expect(site.hits('/private/a')).toBe(0);
});
