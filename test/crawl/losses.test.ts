// The first promise, with the shipped defaults: a browser, shortcuts and retries, and a runner with no saved state.
import { describe, expect, test } from 'vitest';
import { type CrawlOptions, type CrawlResult, crawl, type RunControls } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import { startMeili } from '../support/meili.ts';
import { prose } from '../support/prose.ts';
import {
  after,
  app,
  delayed,
  hang,
  html,
  inTurn,
  json,
  page,
  type Route,
  type Routes,
  redirect,
  script,
  send,
  serve,
  sitemap,
  status,
  text,
} from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { numbered, pathOf } from './harness.ts';

type Options = Partial<CrawlOptions> & RunControls;

const article = (name: string, more = '', words = 80): string =>
  page(name, { body: `<p>${prose(name, words)}</p>${more}` });
const fetching = (url: string): string =>
  `<div id="out"></div><script>fetch('${url}').then((r) => r.json()).then((d) => out.innerHTML = d.html ?? '', () => {})</script>`;
const data = (markup: string): Route => json({ html: markup }, { 'access-control-allow-origin': '*' });
const wall = (id: number): string =>
  page('確認中', { body: `<p>アクセスが集中しています。しばらくお待ちください。番号 ${id}</p>` });

/** A home page, eight articles and the routes in `more`, indexed once. */
async function indexed(more: Routes = {}, first: Options = {}) {
  const home = page('Home', { body: `<p>${prose('home')}</p>`, links: numbered(8) });
  const articles = Object.fromEntries(numbered(8).map((path) => [path, article(path)]));
  const [site, meili] = [await serve({ '/': home, ...articles, ...more }), await startMeili()];
  const options = { seeds: [site.origin], meiliUrl: meili.url, meiliKey: meili.key };
  const run = (more: Options = {}): Promise<CrawlResult> => crawl({ ...options, dataDir: tempDir(), ...more });
  const texts = async (): Promise<Record<string, string>> => {
    const records = (await meili.documents()).toSorted((a, b) => a.id.localeCompare(b.id));
    const byPath: Record<string, string> = {};
    for (const { url, content } of records) byPath[pathOf(url)] = (byPath[pathOf(url)] ?? '') + (content ?? '');
    return byPath;
  };
  await run(first);
  return { site, meili, run, texts, before: await texts() };
}

function heldPaths({ holds }: CrawlResult): Record<string, string[]> {
  return Object.fromEntries(holds.map(({ cause, pages }) => [cause, pages.map(({ url }) => pathOf(url))]));
}

describe('nothing is lost, twice running,', () => {
  test.for(['pages', 'docsearch'] as const)('to requests that fail in any way, as %s', async (format) => {
    const api = await serve({ '/text': data(prose('elsewhere', 10)) });
    const { site, run, texts, before } = await indexed(
      {
        '/p1': article('/p1', fetching('/api/text')),
        '/p2': article('/p2', fetching(api.url('/text'))),
        '/p3': article('/p3', '<p id="out"></p><script src="/chunk.js"></script>'),
        '/p4': article('/p4', fetching('/api/list')),
        '/p5': article(
          '/p5',
          `<p id="out"></p><script>fetch('/part.md').then((r) => r.text()).then((t) => out.innerHTML = t)</script>`,
        ),
        '/part.md': text(prose('part', 10)),
        '/api/text': data(prose('text', 10)),
        '/api/list': data('<nav><a href="/post">Post</a></nav>'),
        '/chunk.js': script(`out.textContent = '${prose('chunk', 10)}'`),
        '/post': article('/post'),
      },
      { format },
    );
    Object.assign(site.routes, {
      '/api/text': status(401),
      '/api/list': status(404),
      '/chunk.js': page('Shell'),
      '/part.md': page('Shell'),
    });
    await api.stop();

    for (const result of [await run(), await run()])
      expect(heldPaths(result)).toEqual({
        'failed-request': ['/p1', '/p2', '/p3', '/p4', '/p5'],
        unreached: ['/post'],
      });
    expect(await texts()).toEqual(before);
  });

  test('to a notice with an id, or a wall that is marked noindex', async () => {
    const { site, run, texts, before } = await indexed();
    let id = 0;
    Object.assign(site.routes, {
      '/p1': () => wall(++id),
      '/p2': () => wall(++id),
      '/p3': redirect('/gate?back=p3'),
      '/gate': html(wall(0), { 'x-robots-tag': 'noindex' }),
    });
    for (const result of [await run(), await run()])
      expect(heldPaths(result)).toEqual({ notice: ['/p1', '/p2', '/p3'] });
    expect(await texts()).toEqual(before);
  });

  test('to a guessed sitemap that answers 403', async () => {
    const { site, run, texts } = await indexed({ '/listed': article('/listed') });
    site.routes['/sitemap.xml'] = sitemap([site.url('/listed')]);
    await run();
    site.routes['/sitemap.xml'] = status(403);
    for (const result of [await run(), await run()]) expect(heldPaths(result)).toEqual({ unreached: ['/listed'] });
    expect(await texts()).toHaveProperty('/listed');
  });
});

describe('a second look', () => {
  test('takes back a 404 and a lost link, and confirms those that last', async () => {
    const { site, run, texts } = await indexed({
      '/p1': article('/p1', '<a href="/leaf"></a>'),
      '/leaf': article('/leaf'),
    });
    Object.assign(site.routes, {
      '/p1': inTurn(article('/p1'), site.routes['/p1']!),
      '/p2': inTurn(status(404), article('/p2')),
      '/p3': status(410),
    });
    const { targets } = await run();
    expect(targets[0]?.removed).toEqual([{ url: site.url('/p3'), reason: 'HTTP 410 Gone' }]);
    expect(Object.keys(await texts())).toHaveLength(9);
  });

  test('does not count while a page that was read well has gone too', async () => {
    const { site, run, texts, before } = await indexed();
    for (const path of numbered(8)) site.routes[path] = inTurn(article(path), status(404));
    site.routes['/p8'] = status(404);
    expect(heldPaths(await run())).toEqual({ unconfirmed: ['/p8'] });
    expect(await texts()).toEqual(before);
  });
});

test('a run that holds much of the site says why, publishes the rest and exits with 1', async () => {
  const { site, meili, texts } = await indexed();
  for (const path of numbered(5)) site.routes[path] = status(403);
  site.routes['/p8'] = article('/p8', '<p>News</p>');
  const args = [site.origin, '--meili-url', meili.url, '--meili-key', meili.key, '--data-dir', tempDir()];

  const { code, stdout, stderr } = await runCli(args);
  expect(code).toBe(1);
  expect(stdout).toContain(`Held (5): the page could not be read\n  ${site.url('/p1')} (HTTP 403 Forbidden)`);
  expect(stderr).toMatch(/5 of the 9 pages.*--force-prune/);
  expect((await texts())['/p8']).toContain('News');

  expect(await runCli([...args, '--force-prune'])).toMatchObject({ code: 0 });
  expect(Object.keys(await texts()).sort()).toEqual(['/', '/p6', '/p7', '/p8']);
});

test.for(['pages', 'docsearch'] as const)(
  'honest changes arrive beside a widget that always fails, as %s',
  async (format) => {
    const widget = `<script>fetch('/likes/' + crypto.randomUUID() + '?at=' + Date.now())</script>`;
    const pages = Object.fromEntries(numbered(3).map((path) => [path, article(path, widget)]));
    const { site, meili, run, texts, before } = await indexed(
      { ...pages, '*': (req) => status(req.url?.startsWith('/likes') ? 500 : 404) },
      { format },
    );
    Object.assign(site.routes, {
      '/p1': article('/p1', widget, 60),
      '/p2': article('/p2', widget, 10),
      '/p3': html(article('/p3', widget), { 'x-robots-tag': 'noindex' }),
    });

    expect(heldPaths(await run())).toEqual({ 'text-lost': ['/p2'] });
    const { '/p3': _gone, ...others } = before;
    expect(await texts()).toEqual({ ...others, '/p1': before['/p1']?.replace(prose('/p1', 80), prose('/p1', 60)) });
    expect(heldPaths(await run())).toEqual({});
    expect((await texts())['/p2']).toBe(before['/p2']?.replace(prose('/p2', 80), prose('/p2', 10)));

    const tasks = async (): Promise<unknown> => (await meili.call('GET', '/tasks?limit=1')).total;
    const tasksBefore = await tasks();
    await run();
    expect(await tasks()).toBe(tasksBefore);
  },
);

test('a page whose data is deleted leaves, although its menu still links to it and gives it a title', async () => {
  const shell = app(
    'Docs',
    `
    const name = location.pathname.slice(1) || 'home';
    const answer = await fetch('/' + name + '.md');
    if (name.length === 1) document.title = 'The long chapter ' + name;
    main.innerHTML = '<a href="/a">A</a> <a href="/b">B</a><p>' + (answer.ok ? await answer.text() : 'Nichts hier') + '</p>';`,
  );
  const files = Object.fromEntries(['home', 'a', 'b'].map((name) => [`/${name}.md`, text(prose(name))]));
  const { site, run, texts } = await indexed({
    '/': shell,
    ...files,
    '*': (req) => (req.url?.includes('.') ? status(404) : shell),
  });
  delete site.routes['/b.md'];
  await run();
  expect(Object.keys(await texts()).sort()).toEqual(['/', '/a']);
});

describe('an older reading undoes nothing', () => {
  const NEWER: Routes = {
    '/': page('Home', { body: `<p>${prose('home')}</p>`, links: [...numbered(8), '/new'] }),
    '/new': article('/new'),
    '/p1': article('/p1', '<p>Corrected</p>'),
    '/p2': status(404),
  };

  test('when its runner finishes last', async () => {
    const { site, run, texts } = await indexed();
    let release = (): void => {};
    const newerIsDone = new Promise<void>((resolve) => (release = resolve));
    site.routes['/p8'] = inTurn(after(newerIsDone, article('/p8')), article('/p8'));
    site.requests.length = 0;
    const older = run({ concurrency: 1 });
    await site.requested(({ path }) => path === '/p8');

    Object.assign(site.routes, NEWER);
    await run();
    const newer = await texts();
    release();
    await older;
    expect(await texts()).toEqual(newer);
  });

  test('when it is resumed, even with forcePrune', async () => {
    const { site, run, texts } = await indexed();
    const [dataDir, stop] = [tempDir(), new AbortController()];
    site.routes['/p8'] = inTurn((req, res) => (stop.abort(), hang()(req, res)), article('/p8'));
    await expect(run({ dataDir, concurrency: 1, signal: stop.signal })).rejects.toThrow('aborted');

    Object.assign(site.routes, NEWER);
    await run();
    const newer = await texts();
    await run({ dataDir, resume: true, forcePrune: true });
    expect(await texts()).toEqual(newer);
  });
});

test('when Meilisearch fails, resuming publishes without crawling again', async () => {
  const { site, meili, run, texts } = await indexed();
  site.routes['/p1'] = article('/p1', '<p>News</p>');
  let isDown = false;
  const proxy = await serve({
    '*': async (req, res) => {
      if (isDown) return status(503, { 'retry-after': '3600' })(req, res);
      const body = Buffer.concat(await req.toArray());
      const headers = { authorization: req.headers.authorization ?? '', 'content-type': 'application/json' };
      const answer = await fetch(meili.url + req.url, {
        method: req.method,
        headers,
        body: body.length > 0 ? body : undefined,
      });
      return send(answer.status, 'application/json', await answer.text())(req, res);
    },
  });
  const options = { meiliUrl: proxy.origin, dataDir: tempDir() };
  const onEvent: Options['onEvent'] = (event) => void (isDown ||= event.type === 'page');
  await expect(run({ ...options, onEvent })).rejects.toThrow('--resume publishes it without crawling again');

  isDown = false;
  site.requests.length = 0;
  await run({ ...options, resume: true });
  expect([site.hits('/p1'), (await texts())['/p1']]).toEqual([0, expect.stringContaining('News')]);
});

test('a sitemap that robots.txt declares on another origin is read, without credentials', async () => {
  const site = await serve({ '/': page('Home'), '/listed': page('Listed') });
  const cdn = await serve({ '/map.xml': sitemap([site.url('/listed')]) });
  site.routes['/robots.txt'] = text(`Sitemap: ${cdn.url('/map.xml')}`);
  const headers = { 'x-key': 'member-key', cookie: 'sid=0123456789abcdef' };
  const { targets } = await crawl({ seeds: [site.origin], dataDir: tempDir(), headers, trustOrigins: [cdn.origin] });

  expect(targets[0]?.added).toContain(site.url('/listed'));
  expect(cdn.requests.map((request) => [request.headers['x-key'], request.headers.cookie])).toEqual([
    [undefined, undefined],
  ]);
});

test.for([
  ['differs from page to page', (path: string) => `/api?page=${path}`],
  ['is the same for all', () => '/api'],
] as const)('an API that is slow at first and whose address %s costs no page its text', async ([, address]) => {
  const answer = delayed(150, data('Late'));
  const pages = Object.fromEntries(numbered(5).map((path) => [path, article(path, fetching(address(path)))]));
  const site = await serve({
    '/': page('Home', { links: numbered(5) }),
    ...pages,
    '/api': inTurn(hang(), hang(), hang(), answer),
  });
  const meili = await startMeili();
  const options = { meiliUrl: meili.url, meiliKey: meili.key, timeout: '9s', concurrency: 1 };
  await crawl({ seeds: [site.origin], dataDir: tempDir(), ...options });
  expect((await meili.documents()).filter(({ content }) => content.includes('Late'))).toHaveLength(5);
});
