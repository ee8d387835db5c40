import { expect, test } from 'vitest';
import { numbered } from '../crawl/harness.ts';
import { json, linksTo, type Routes, redirect, script, send, status } from '../support/site.ts';
import { bothWays } from './both-ways.ts';

const PAGES = numbered(40);

interface Special {
  /** What the server renders and what the router does, where they differ from the usual. */
  served?: string;
  routed?: string;
  head?: string;
  status?: number;
}

/** Each page has its own HTML, data tag and chunk, and a router takes over the links. */
function site(special: Record<string, Special> = {}): Routes {
  const router = `
    addEventListener('click', async (event) => {
      const link = event.target.closest('a');
      if (!link) return;
      event.preventDefault();
      history.pushState(null, '', link.href);
      await show();
    });
    addEventListener('popstate', show);
    async function show() {
      const view = await (await fetch('/data' + location.pathname)).json();
      await import('/chunk' + location.pathname.replace(/(?<=.)[/]$/, ''));
      document.title = view.title;
      document.querySelector('main').innerHTML = view.html;
    }`;
  const routes: Routes = { '/router.js': script(router), '/vendor.js': script(''), '*': status(404) };
  for (const path of ['/', ...PAGES]) {
    const usual = `<h1>Page ${path}</h1><p>All about ${path}.</p>${path === '/' ? linksTo(PAGES) : ''}`;
    const { served = usual, routed = usual, head = '', status = 200 } = special[path] ?? {};
    const sources = ['/vendor.js', '/router.js', `/chunk${path}`];
    const scripts = sources.map((source) => `<script type="module" src="${source}"></script>`).join('');
    const data = `<script type="application/json">${JSON.stringify({ path })}</script>`;
    const html = `<!doctype html><meta charset="utf-8"><title>Page ${path}</title>${head}${scripts}<main>${served}</main>${data}`;
    routes[path] = send(status, 'text/html', html);
    routes[`/data${path}`] = json({ title: `Page ${path}`, html: routed });
    routes[`/chunk${path}`] = script('');
  }
  return routes;
}

test('a site with a chunk and a data tag for each page is read by its router', async () => {
  expect((await bothWays(site(), 41)).paths['in-app']).toBeGreaterThan(28);
});

test('a host that adds a last slash, which the router repeats in its links, does not cost the shortcut', async () => {
  const view = (path: string, slash: string): string =>
    `<h1>${path}</h1><p>All about ${path}.</p><a href="/de${path}${slash}">Deutsch</a>`;
  const routes = site(
    Object.fromEntries(PAGES.map((path) => [path, { served: view(path, ''), routed: view(path, '/') }])),
  );
  for (const path of PAGES) {
    for (const folder of ['', '/data']) routes[`${folder}${path}/`] = routes[folder + path]!;
    routes[path] = redirect(`${path}/`, 301);
  }
  const { paths } = await bothWays(routes, 41);
  expect(paths['in-app']).toBeGreaterThan(20);
  expect(paths['in-app'] + paths.full + paths.plain).toBe(1 + 2 * PAGES.length);
});

test('every route is held against its own HTML', async () => {
  const whole = (path: string): string => `<h1>Page ${path}</h1><p>All about ${path}.</p>`;
  const routes = site({
    '/p26': { served: `${whole('/p26')}<p>Only the server says this.</p>` },
    '/p28': { routed: `${whole('/p28')}<aside><p>Only the router says this.</p></aside>` },
    '/p29': { routed: '<h1>Page /p29</h1><p>A stale text of the same build.</p>' },
    '/p30': { head: '<meta name="robots" content="noindex">' },
    '/p32': { head: '<meta name="description" content="Only in the HTML">' },
    '/p37': { head: `<script>onload = () => document.querySelector('p').append(' And more.')</script>` },
    '/p39': { status: 404 },
  });
  expect((await bothWays(routes, 39)).paths['in-app']).toBeGreaterThan(15);
});
