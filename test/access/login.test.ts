import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { mergeSession } from '../../src/auth/merge-session.ts';
import type { Session } from '../../src/model/session.ts';
import { numbered, rulesByPath, star, subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { delayed, type Handler, json, page, type Routes, redirect, sitemap, status, text } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { basic, cookie, locked, moduleFile, published } from './locks.ts';

const FORM = page('Sign in', {
  body: '<form method="post" action="/session"><input type="password" name="pw"><button>Go</button></form>',
});
const FILLS_THE_FORM = `export default async (page) => {
  await page.fill('[name=pw]', 'typed-pw-9');
  await page.click('button');
}`;

/** A site whose sessions each last for a number of pages. */
function club(routes: Routes, pagesPerLogin: number): { routes: Routes; logins: () => number } {
  let [logins, left] = [0, 0];
  const signIn: Handler = async (req) => {
    if ((await bodyOf(req)) !== 'pw=typed-pw-9') return status(403);
    [logins, left] = [logins + 1, pagesPerLogin];
    return status(303, { location: '/', 'set-cookie': `sid=member-${logins}; HttpOnly` });
  };
  const members = locked(
    routes,
    ({ headers, url = '' }) => headers.cookie === `sid=member-${logins}` && (!/^\/p\d/.test(url) || left-- > 0),
    redirect('/login'),
  );
  return { routes: { ...members, '/login': FORM, '/session': signIn }, logins: () => logins };
}

test('the module signs in before robots.txt and the sitemap, and again when the login expires', async () => {
  const { site, crawl, dataDir } = await subject({});
  const members = club(
    {
      ...star(6),
      '/robots.txt': text('User-agent: *\nDisallow: /p6'),
      '/sitemap.xml': sitemap([site.url('/listed')]),
      '/listed': page('Listed', { body: '<p>Your password is typed-pw-9.</p>' }),
    },
    3,
  );
  site.routes = locked(members.routes, ({ headers }) => headers.authorization === basic('ann:outer-pw-1'));

  const result = await crawl({
    render: 'auto',
    concurrency: 2,
    login: moduleFile(FILLS_THE_FORM),
    basicAuth: 'ann:outer-pw-1',
  });

  expect([result.failures, result.heldPaths]).toEqual([[], ['/', '/listed', ...numbered(5)]]);
  expect(members.logins()).toBe(2);
  expect(await published(dataDir, result)).toContain('Your password is REDACTED.');
});

test('after the second login a wall is a failure', async () => {
  const members = club(star(4), 1);
  const { crawl } = await subject(members.routes);

  const result = await crawl({ render: 'auto', concurrency: 1, login: moduleFile(FILLS_THE_FORM) });

  expect(rulesByPath(result.failures)).toEqual({ '/p3': 'login-wall', '/p4': 'login-wall' });
  expect(members.logins()).toBe(2);
});

test('an app that keeps its token in storage is signed in, and again when its API says 401', async () => {
  let [logins, left] = [0, 0];
  const database = `const db = await new Promise((resolve) => Object.assign(indexedDB.open('auth'), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore('keys'), onsuccess: ({ target }) => resolve(target.result) }));`;
  const view = scripted(`${database}
    const third = await new Promise((resolve) => { db.transaction('keys').objectStore('keys').get('third').onsuccess = ({ target }) => resolve(target.result); });
    say(await get('/api', { headers: { token: [localStorage.first, sessionStorage.second, third].join() } }) + location.pathname);
    main.insertAdjacentHTML('beforeend', '<a href="/a">A</a><a href="/b">B</a>');`);
  const { crawl, dataDir } = await subject({
    '/': view,
    '/a': view,
    '/b': view,
    '/login': scripted(`${database}
      say('Sign in').onclick = async () => {
        const token = await get('/session', { method: 'POST' });
        localStorage.first = sessionStorage.second = token;
        db.transaction('keys', 'readwrite').objectStore('keys').put(token, 'third');
      };`),
    '/session': () => {
      [logins, left] = [logins + 1, 2];
      return delayed(100, json(logins));
    },
    '/api': ({ headers }) =>
      headers.token === [logins, logins, logins].join() && left-- > 0 ? text('inside') : status(401),
  });
  const login = moduleFile(
    `export default async (page) => { await page.goto('/login'); await page.click('text=Sign in'); }`,
  );

  const result = await crawl({ render: 'auto', concurrency: 1, login });

  expect((await published(dataDir, result)).match(/inside\/\w*/g)?.sort()).toEqual(['inside/', 'inside/a', 'inside/b']);
  expect(logins).toBe(2);
});

test.for([
  ['export const a = 1;', 'usage', /needs "export default/],
  ['export default (', 'usage', /cannot be loaded/],
  [
    `export default (page) => page.fill('#absent', 'typed-pw-9', { timeout: 50 })`,
    'login',
    /^(?!.*typed-pw).*failed.*#absent/s,
  ],
] as const)('the module %s is an error', async ([source, code, message]) => {
  const { crawl } = await subject(star(1));

  await expect(crawl({ render: 'auto', login: moduleFile(source) })).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message) as string,
  });
});

test('a page that prefetches its sign-out link does not undo the login', async () => {
  const members = club({ '/': scripted(`await get('/logout?_rsc=1');`) }, 9);
  let signOuts = 0;
  const { crawl } = await subject({ ...members.routes, '/logout': () => text(String(++signOuts)) });

  const { indexed } = await crawl({ render: 'auto', login: moduleFile(FILLS_THE_FORM) });

  expect({ indexed, signOuts }).toEqual({ indexed: 1, signOuts: 0 });
});

test('a login may fetch what a crawl would take for an action', async () => {
  const { site, crawl } = await subject({ '/': page('Home'), '/mfa/approve': text('approved') });
  const login = moduleFile(`export default async (page) => {
    if ((await page.evaluate(async () => (await fetch('/mfa/approve')).text())) !== 'approved') throw new Error('Refused');
  }`);

  expect((await crawl({ render: 'auto', login })).heldPaths).toEqual([new URL(site.origin).pathname]);
});

test('a login that fails says where it ended, and what the page said', async () => {
  const { site, crawl } = await subject({ '/': page('Sign in', { body: '<p role="alert">Wrong password</p>' }) });
  const login = moduleFile(`export default () => { throw new Error('No dashboard'); }`);

  await expect(crawl({ render: 'auto', login })).rejects.toThrow(
    `It ended at ${site.url('/')} (HTTP 200), which says "Wrong password".`,
  );
});

test('a saved session brings its databases along', async () => {
  const { site, crawl, dataDir } = await subject({
    '/': scripted(`const db = await new Promise((resolve) => { indexedDB.open('auth').onsuccess = ({ target }) => resolve(target.result); });
      if (!db.objectStoreNames.contains('keys')) say('A stranger');
      else db.transaction('keys').objectStore('keys').get('user').onsuccess = ({ target }) => say('Hello ' + target.result);`),
  });
  const keys = { name: 'keys', autoIncrement: false, indexes: [], records: [{ key: 'user', value: 'member' }] };
  const origin = { origin: site.origin, localStorage: [], indexedDB: [{ name: 'auth', version: 1, stores: [keys] }] };
  const storageState = join(tempDir(), 'session.json');
  writeFileSync(storageState, JSON.stringify({ cookies: [], origins: [origin] }));

  expect(await published(dataDir, await crawl({ render: 'auto', storageState }))).toContain('Hello member');
});

test('in a signed-in crawl, a redirect to a sign-in host is a wall', async () => {
  const { site, crawl } = await subject(star(1));
  site.routes['/p1'] = redirect(site.url('/oauth/authorize?state=1').replace('127.0.0.1', 'sso.localhost'));

  const result = await crawl({ storageState: { cookies: [cookie('sid', '7')] } });

  expect(rulesByPath(result.failures)).toEqual({ '/p1': 'login-wall' });
});

test("a tab that left its sessionStorage alone does not undo another's refresh", () => {
  const holding = (value: string): Session => ({
    cookies: [],
    origins: [{ origin: 'https://a.example', localStorage: [], sessionStorage: [{ name: 'token', value }] }],
  });

  expect(mergeSession(holding('new'), holding('old'), holding('old'))).toEqual(holding('new'));
  expect(mergeSession(holding('old'), holding('old'), holding('new'))).toEqual(holding('new'));
});
