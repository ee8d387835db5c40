import { expect, test } from 'vitest';
import { numbered } from '../crawl/harness.ts';
import { app, json, linksTo, type Routes, send, status } from '../support/site.ts';
import { bothWays } from './both-ways.ts';

const PAGES = numbered(30);

interface View {
  title?: string;
  html?: string;
  /** Code that the route runs, as a widget would. */
  run?: string;
}

/** An app with a router. What is special about a route comes from its data, so that no script names it. */
function site(special: Record<string, View> = {}, listens = true, more = ''): Routes {
  const source = `
    async function show() {
      const view = await (await fetch('/api' + location.pathname)).json();
      if (view.title) document.title = view.title;
      if (view.html) main.innerHTML = view.html;
      if (view.run) (0, eval)(view.run);
    }
    ${listens ? "addEventListener('popstate', show);" : ''}
    ${more}
    show();`;
  const viewOf = (path: string): View => ({
    title: `Route ${path}`,
    html: `<h1>Route ${path}</h1><p>All about ${path}.</p>${path === '/' ? `<nav>${linksTo(PAGES)}</nav>` : ''}`,
    ...special[path],
  });
  const paths = ['/', ...PAGES];
  return Object.fromEntries([
    ...paths.map((path) => [path, app('Shell', source)]),
    ...paths.map((path) => [`/api${path}`, json(viewOf(path))]),
    ['*', status(404)],
  ]);
}

test('most routes of an app are read without a load', async () => {
  const { paths } = await bothWays(site(), 31);
  expect(paths['in-app']).toBeGreaterThan(20);
  expect(paths['in-app'] + paths.full).toBe(31);
});

test('an app that ignores history gets full loads', async () => {
  expect((await bothWays(site({}, false), 31)).paths['in-app']).toBe(0);
});

test('rare routes that a sample would miss are caught one by one, and the others keep the shortcut', async () => {
  const { paths } = await bothWays(
    site({
      '/p9': { title: undefined },
      '/p12': { run: "document.body.append(Object.assign(document.createElement('p'), { textContent: 'A widget' }))" },
      '/p17': { run: `document.head.insertAdjacentHTML('beforeend', '<meta name="description" content="Only here">')` },
      '/p21': { run: "localStorage.unit = 'miles'" },
      '/p23': { run: "document.querySelector('main').append(localStorage.unit ?? 'km')" },
      '/p24': { run: "document.querySelector('main').append(localStorage.unit ?? 'km')" },
    }),
    31,
  );
  expect(paths['in-app']).toBeGreaterThan(8);
});

test('a failed audit ends the shortcut, and what it read is read again', async () => {
  // From the eighth route on, an app that has been running says something that a fresh one does not.
  const drifts = {
    run: "if ((window.seen = (window.seen ?? 0) + 1) > 1) document.querySelector('p').append(' Again.')",
  };
  const routes = site(Object.fromEntries(PAGES.slice(7).map((path) => [path, drifts])));
  const { paths, notices } = await bothWays(routes, 31, { maxPages: 31 });
  expect(paths).toMatchObject({ full: 31, 'in-app': 0 });
  expect(notices.join('\n')).toMatch(/differently from a full load/);
});

test('a head field is not taken for the shell’s own because a script spells it', async () => {
  const more = `const bar = () => document.head.insertAdjacentHTML('beforeend', '<meta name="robots" content="noindex">');
    window.bar = bar;`;
  await bothWays(site({ '/p27': { run: 'bar()' } }, true, more), 30);
});

test('what one route takes from the layout is not missing from the next', async () => {
  const more = `document.body.insertAdjacentHTML('afterbegin', '<a href="/p1">Start here</a>');
    document.head.insertAdjacentHTML('beforeend', '<meta name="description" content="The usual">');`;
  await bothWays(site({ '/p27': { run: "document.querySelector('[name=description]').remove()" } }, true, more), 31);
});

test('a rule that one route brings hides nothing on the next', async () => {
  const tip = (path: string): View => ({
    html: `<h1>${path}</h1><p>All about ${path}.</p><p class="tip">Tip ${path}</p>`,
  });
  const run = "document.head.insertAdjacentHTML('beforeend', '<style>.tip { display: none }</style>')";
  await bothWays(site({ '/p26': { run }, '/p28': tip('/p28'), '/p29': tip('/p29'), '/p30': tip('/p30') }), 31);
});

test('a cookie that scripts cannot see does not reach the next route', async () => {
  const routes = site();
  const view = (path: string, cookie = ''): string =>
    JSON.stringify({ title: path, html: `<h1>Route ${path}</h1><p>All about ${path}. ${cookie}</p>` });
  routes['/api/p26'] = send(200, 'application/json', view('/p26'), { 'set-cookie': 'seen=1; Path=/; HttpOnly' });
  for (const path of PAGES.slice(26))
    routes[`/api${path}`] = (req) => send(200, 'application/json', view(path, req.headers.cookie));
  await bothWays(routes, 31);
});
