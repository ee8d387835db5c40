import { expect, test } from 'vitest';
import { cookie } from '../access/locks.ts';
import { numbered, subject } from '../crawl/harness.ts';
import { app, type Handler, json, linksTo, page, type Routes, send, status } from '../support/site.ts';

const PAGES = numbered(30);
const storageState = { cookies: [{ ...cookie('sid', 'token-0'), httpOnly: true }], origins: [] };

/** Pages behind a cookie that the server replaces after each request for which `rotates` says so. */
function wiki(rotates: (isBrowser: boolean, serial: number) => boolean): Routes {
  let serial = 0;
  const guarded =
    (html: string): Handler =>
    ({ headers }) => {
      if (headers.cookie !== `sid=token-${serial}`) return status(401);
      if (!rotates(headers['sec-fetch-dest'] === 'document', serial)) return html;
      return send(200, 'text/html', html, { 'set-cookie': `sid=token-${++serial}; Path=/; HttpOnly` });
    };
  const pages = PAGES.map((path) => [path, guarded(page(`Page ${path}`))]);
  return { '/': guarded(page('Home', { links: PAGES })), ...Object.fromEntries(pages) };
}

async function crawlSignedIn(routes: Routes) {
  const { crawl } = await subject(routes);
  const result = await crawl({ render: 'auto', concurrency: 1, storageState });
  expect(result.indexed).toBe(31);
  return result.paths;
}

test('signed-in pages that the server renders are read without a browser', async () => {
  expect((await crawlSignedIn(wiki(() => false))).plain).toBeGreaterThan(15);
});

test('a cookie that changes with every page stays in the browser', async () => {
  expect((await crawlSignedIn(wiki(() => true))).full).toBe(31);
});

test('a cookie that is replaced in the answer to a plain request reaches the browser', async () => {
  let plainRequests = 0;
  const paths = await crawlSignedIn(wiki((isBrowser) => !isBrowser && ++plainRequests === 8));
  expect(paths.plain).toBeGreaterThan(0);
  expect(paths.full).toBeGreaterThan(20);
});

test('a signed-in app shows its routes without a load', async () => {
  const source = `(onpopstate = async () => {
    main.innerHTML = await (await fetch('/api' + location.pathname)).json();
    document.title = location.pathname;
  })()`;
  const routes: Routes = {};
  for (const path of ['/', ...PAGES]) {
    const view = json(`<h1>Route ${path}</h1><p>All about ${path}.</p>${path === '/' ? linksTo(PAGES) : ''}`);
    routes[path] = app('Shell', source);
    routes[`/api${path}`] = ({ headers }) => (headers.cookie === 'sid=token-0' ? view : status(401));
  }
  expect((await crawlSignedIn(routes))['in-app']).toBeGreaterThan(15);
});
