import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CrawlEvent, check } from '../../src/index.ts';
import { tokensIn } from '../../src/model/secret-names.ts';
import { star, subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { startMeili } from '../support/meili.ts';
import { page, send, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { acceptSockets, basic, bytesIn, cookie, locked, moduleFile, published } from './locks.ts';

const MEMBER = { headers: { Cookie: 'sid=0123456789abcdef' } };

test.for([
  ['?token=abc', ['abc']],
  ['?a=1&access_token=x%2By', ['x%2By']],
  ['?x-vercel-protection-bypass=open', ['open']],
  ['#/view?sig=a1b2c3d4e5f6', ['a1b2c3d4e5f6']],
  ['?key=installation', []],
  ['?pageToken=a1b2c3d4e5f6', []],
  ['?id=3f2504e0-4f89-11d3-9a0c-0305e82c3301', []],
] as const)('%s holds the tokens %j', ([query, tokens]) => {
  expect(tokensIn(`https://example.com/${query}`)).toEqual(tokens);
});

test("a seed's token signs the crawl in, and neither it nor a token against forgery is shown or stored", async () => {
  const [token, nonce] = ['Tr1al-7731x-0123456789', '5f4dcc3b5a'];
  const home = scripted(`await fetch('/api/workspace?_xsrf=${nonce}', { method: 'PUT' }); say(location.search)`, '');
  const { site, crawl, dataDir } = await subject(
    locked(
      { '/': `${home}<a href="/post?id=7&_wpnonce=${nonce}">Hide</a>` },
      ({ url }) => url?.includes(token),
      status(404),
    ),
  );
  const result = await crawl({ seeds: [site.url(`/?token=${token}`)], render: 'auto' });

  expect([result.indexed, site.requests.filter(({ method }) => method !== 'GET')]).toEqual([1, []]);
  expect(result.notices.join('\n')).toContain(`Refused PUT ${site.url('/api/workspace?_xsrf=REDACTED')}`);
  expect(JSON.stringify(result) + bytesIn(dataDir)).not.toMatch(new RegExp(`${token}|${nonce}`));
});

test('a header that describes the request is sent, and is no login and no secret', async () => {
  const { site, crawl, dataDir } = await subject({
    '/': page('Home', { links: ['/components/toggle', '/cli/logout'] }),
    '/components/toggle': scripted(`await fetch('/api/demo', { method: 'POST' }); say('Send application/json')`),
    '/cli/logout': page('The logout command'),
  });
  const result = await crawl({
    render: 'always',
    headers: { 'Content-Type': 'application/json', 'X-Requested-With': 'Fetch' },
  });

  expect(result.heldPaths).toEqual(['/', '/cli/logout', '/components/toggle']);
  expect(await published(dataDir, result)).toContain('Send application/json');
  expect(site.requests.find(({ method }) => method === 'POST')?.headers['x-requested-with']).toBe('Fetch');
});

test("a page's scripts get a web socket through basic authentication, and cannot find the password", async () => {
  const site = await serve(
    locked(
      {
        '/': scripted(`
          const seen = [];
          const spy = (holder, name) => holder[name] = new Proxy(holder[name], {
            apply: (target, self, args) => (seen.push(...args.flat().map((arg) => arg?.password ?? arg)), target.apply(self, args)),
          });
          spy(window, 'encodeURIComponent'); spy(Object, 'assign'); spy(Reflect, 'construct');
          const socket = new WebSocket('/live');
          seen.push(Object.getOwnPropertyDescriptor(WebSocket.prototype, 'url').get.call(socket), document.URL);
          await fetch('/seen?' + new URLSearchParams({ seen: seen.filter((each) => typeof each === 'string') }));
          socket.readyState === 1 ? socket.send('hello') : socket.onopen = () => socket.send('hello');
          socket.onmessage = ({ data }) => say(data);`),
      },
      ({ headers }) => headers.authorization === basic('ann:hunter2secret'),
    ),
  );
  acceptSockets(site, ({ headers }) => headers.authorization === basic('ann:hunter2secret'));
  const { crawl, dataDir } = await subject({});
  const result = await crawl({ seeds: [site.origin], render: 'always', basicAuth: 'ann:hunter2secret' });

  expect(await published(dataDir, result)).toContain('fromsocket');
  const reports = site.requests.filter(({ path }) => path === '/seen').map(({ target }) => target);
  expect(reports.join()).toContain('live');
  expect(reports.join()).not.toContain('hunter2secret');
});

test('a signed-in crawl stays out of a site that an anonymous one has filled, until it is told that it may', async () => {
  const meili = await startMeili();
  const { site, crawl } = await subject(star(2), { meiliUrl: meili.url, meiliKey: meili.key });
  await crawl();
  site.routes['/p1'] = ({ headers }) =>
    page('One', { body: headers.cookie ? '<p>Salaries of all the staff</p>' : '<p>Members</p>' });
  const isPublished = async (index?: string): Promise<boolean> =>
    JSON.stringify(await meili.documents(index)).includes('Salaries');

  const dataDir = tempDir();
  expect(await crawl({ ...MEMBER, dataDir, forcePrune: true })).toMatchObject({
    status: 'refused',
    problem: expect.stringMatching(/--index.*--publish-private/),
  });
  expect(await crawl({ dataDir, resume: true })).toMatchObject({ status: 'refused' });
  expect(await crawl({ ...MEMBER, index: 'members' })).toMatchObject({ status: 'refused' });
  await crawl({ ...MEMBER, index: 'members', dataDir: tempDir() });
  expect([await isPublished(), await isPublished('members')]).toEqual([false, true]);

  await crawl({ ...MEMBER, dataDir, resume: true, publishPrivate: true });
  expect(await isPublished()).toBe(true);
});

test('a saved cookie outside Latin-1 reaches the site as a browser sends it', async () => {
  const { site, crawl } = await subject(star(1), { render: 'auto' });
  const { heldPaths } = await crawl({ storageState: { cookies: [cookie('city', 'Москва')], origins: [] } });
  const sent = site.requests.map(({ headers }) => Buffer.from(headers.cookie ?? '', 'latin1').toString());
  expect([heldPaths, [...new Set(sent)]]).toEqual([['/', '/p1'], ['city=Москва']]);
});

test('a failed login says what the page answered, saves a picture, and lets a check write its reports', async () => {
  const site = await serve({ '*': send(403, 'text/plain', 'Not from this network') });
  const [folder, before, phases] = [tempDir(), process.cwd(), [] as string[]];
  const junit = join(folder, 'junit.xml');
  const login = moduleFile(
    `export default async (page) => { await page.goto('/login'); throw new Error('No form'); };`,
  );
  const onEvent = (event: CrawlEvent): void => {
    if (event.type === 'phase') phases.push(event.phase);
  };
  process.chdir(folder);
  const checking = check({ seeds: [site.origin], login, junit, onEvent }).finally(() => process.chdir(before));

  await expect(checking).rejects.toMatchObject({
    code: 'login',
    message: expect.stringMatching(
      /\/login \(HTTP 403\), which says "Not from this network"\. See .*login-failure\.png/,
    ),
  });
  expect(existsSync(join(folder, '.render-crawl', 'login-failure.png'))).toBe(true);
  expect(readFileSync(junit, 'utf8')).toContain('HTTP 403');
  expect(phases).toContain('signing-in');
});
