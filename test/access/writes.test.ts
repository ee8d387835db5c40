import { expect, test } from 'vitest';
import { writeGate } from '../../src/auth/guard/write.ts';
import { check } from '../../src/index.ts';
import { patternFor } from '../../src/visit/browser/refusals.ts';
import { numbered, rulesByPath, subject } from '../crawl/harness.ts';
import { scripted } from '../reading/browser.ts';
import { app, json, page, redirect, script, serve } from '../support/site.ts';
import { acceptSockets, published } from './locks.ts';

const FORM = { 'Content-Type': 'application/x-www-form-urlencoded' };
const UNSHOWN = 'nothing shows it to be a read';
const graphql = (query: string): string => JSON.stringify({ query });

test.for<[string, string, string | undefined, string | undefined, Record<string, string>?]>([
  ['PUT', '/a', '', 'a write'],
  ['PATCH', '/a', '', 'a write'],
  ['DELETE', '/token', '', 'a write'],
  ['POST', '/a', '{}', 'a write', { 'X-HTTP-Method-Override': 'DELETE' }],
  ['POST', '/inbox', '[]', 'a server action', { 'Next-Action': '7f3a' }],
  ['POST', '/billing/renew', '[]', 'a server action', { 'Next-Action': '7f3a' }],
  ['GET', '/api/auth/csrf', undefined, undefined],
  ['POST', '/_actions/like', '{}', 'a server action'],
  ['POST', '/a', 'name=x', UNSHOWN, FORM],
  ['POST', '/a', undefined, UNSHOWN, { 'content-type': 'multipart/form-data; boundary=x' }],
  ['POST', '/graphql', graphql('mutation { pay }'), 'a GraphQL mutation'],
  [
    'POST',
    '/graphql',
    graphql('# Pays.\nfragment F on A { id } mutation Pay($a: In = {b: 1}) { pay }'),
    'a GraphQL mutation',
  ],
  ['POST', '/graphql', `[${graphql('{ a }')},${graphql('mutation{b}')}]`, 'a GraphQL mutation'],
  ['POST', '/graphql', 'mutation { pay }', 'a GraphQL mutation'],
  ['POST', '/graphql', '{"operationName":"DeleteOrder","extensions":{}}', UNSHOWN],
  ['GET', '/graphql?query=mutation{pay}', undefined, 'a GraphQL mutation'],
  ['POST', '/graphql', '# Pays.\nmutation($sum: Int = 1) { pay }', 'a GraphQL mutation'],
  ['POST', '/a', '{"_method":"delete"}', 'a write'],
  ['POST', '/api/saveSearch', '{"query":"shoes"}', UNSHOWN],
  ['POST', '/api/search', '{"query":"mutation testing"}', undefined],
  ['GET', '/posts/3/archive', undefined, 'looks like an action (archive)'],
  ['GET', '/posts/2024/archive', undefined, undefined],
  ['GET', '/posts/archive', undefined, undefined],
  ['POST', '/rpc/order.create', '{}', UNSHOWN],
  ['POST', '/orders/7/cancel', '{}', 'looks like an action (cancel)'],
  ['GET', '/api/logout', undefined, 'a sign-out'],
  ['GET', '/api/orders?_csrf=1&reset=1', undefined, undefined],
  ['GET', '/search?query=mutation', undefined, undefined],
  ['POST', '/graphql', graphql('query mutation { mutation(a: "} mutation {") { id } }'), undefined],
  ['POST', '/graphql', 'query=%7B+orders+%7D', undefined, FORM],
  ['POST', '/graphql', '{"operationName":"Settings","extensions":{}}', UNSHOWN],
  ['POST', '/graphql', '{"operationName":"SettingsQuery","extensions":{}}', undefined],
  ['POST', '/graphql', `[${graphql('{ a }')},{"id":"7f"}]`, UNSHOWN],
  ['POST', '/search', '{"q":"delete"}', undefined, FORM],
  ['POST', '/api/addresses', '{}', UNSHOWN],
  ['POST', '/api/contents/a.ipynb/checkpoints', '', UNSHOWN],
  ['POST', '/api/orders/search', '{}', undefined],
  ['POST', '/logs/_search', '{}', undefined],
  ['POST', '/multi-search', '{}', undefined],
  ['POST', '/shop.v1.Orders/ListOrders', '{}', undefined],
  ['POST', '/v1/orders:batchGet', '{}', undefined],
  ['POST', '/trpc/order.list,user.getName', '{}', undefined],
  ['POST', '/trpc/order.list,order.pay', '{}', UNSHOWN],
  ['POST', '/api/shopping-list', '{}', UNSHOWN],
  ['POST', '/api/saved-search', '{}', UNSHOWN],
  ['POST', '/api/getOrCreateCart', '{}', UNSHOWN],
  ['POST', '/api/search/7/star', '{}', UNSHOWN],
  ['POST', '/api/list', '{"action":"rename"}', UNSHOWN],
  ['POST', '/rpc', '{"jsonrpc":"2.0","method":"getBalance"}', undefined],
  ['POST', '/rpc', '[{"method":"getBalance"},{"method":"transfer"}]', UNSHOWN],
  ['POST', '/admin-ajax.php', 'action=query-attachments', undefined, FORM],
  ['POST', '/admin-ajax.php', 'action=heartbeat', UNSHOWN, FORM],
  ['POST', '/search', '_method=delete', 'a write', FORM],
  ['POST', '/orders', '{}', undefined, { 'X-HTTP-Method-Override': 'GET' }],
  ['PROPFIND', '/files', '', undefined],
  ['GET', '/api/orders?delete=7', undefined, 'looks like an action (delete)'],
  ['POST', '/billing/renew', '{}', UNSHOWN],
  ['POST', '/users/7/token', '{}', UNSHOWN],
  ['POST', '/api/token/refresh', '{}', undefined],
  ['POST', '/auth/refresh', 'a=1', undefined, FORM],
  ['POST', '/oauth', 'grant_type=refresh_token&refresh_token=x', undefined, FORM],
  ['POST', '/graphql', graphql('mutation Renew { refreshToken(token: "x") { token } }'), undefined],
  ['POST', '/graphql', graphql('mutation { refreshToken { token } pay }'), 'a GraphQL mutation'],
])('%s %s with %s is %s', ([method, path, postData, kind, headers]) => {
  expect(writeGate({ method, url: `https://example.com${path}`, postData, headers })).toBe(kind);
});

test('a signed-in crawl sends queries and what is allowed, lists the rest, and reads every page', async () => {
  const { site, crawl, dataDir } = await subject({
    '/': page('Home', {
      links: ['/writes', '/submits', '/orders/7/delete', '/logout'],
      body: '<p>Welcome</p><a href="/orders/8" data-method="delete">x</a><a href="/wipe" data-confirm="Sure?">y</a><iframe src="/keys/revoke"></iframe>',
    }),
    '/writes': scripted(`
      const send = async (method, url, body) => (await fetch(url, { method, body })).json();
      for (const id of [1, 2]) await send('PUT', '/no/' + id);
      await send('POST', '/no/form', new URLSearchParams({ a: 1 }));
      await send('POST', '/no/graphql', new Blob(['${graphql('mutation { pay }')}']));
      await send('PUT', '/yes/allowed');
      await send('POST', '/oauth/token', new URLSearchParams({ a: 1 }));
      say(await send('POST', '/yes/graphql', '${graphql('{ orders }')}'));
      new Worker('/worker.js').onmessage = ({ data }) => say(data);
      new SharedWorker('/shared.js').port.onmessage = ({ data }) => say(data);
      const socket = new WebSocket('/live');
      socket.onopen = () => ['${graphql('mutation { pay }')}', '${graphql('{ a }')}'].forEach((text) => socket.send(text));
      socket.onmessage = ({ data }) => say(data);`),
    '/submits': scripted(
      `main.insertAdjacentHTML('beforeend', '<p>Stays</p><form method="post" action="/no/7/approve"></form>'); document.forms[0].submit();`,
    ),
    '/worker.js': script(`fetch('/no/worker', { method: 'DELETE' }).then(() => postMessage('worked'))`),
    '/shared.js': script(
      `onconnect = ({ ports }) => fetch('/no/shared', { method: 'PATCH' }).then(() => ports[0].postMessage('shared'))`,
    ),
    '/yes/allowed': json(1),
    '/oauth/token': json(1),
    '/yes/graphql': json('orderlist'),
  });
  const { messages } = acceptSockets(site, () => true);

  const result = await crawl({
    render: 'always',
    headers: { Authorization: 'Bearer abc' },
    allowRequests: ['^PUT .*/allowed$'],
  });

  expect(site.requests.filter(({ method }) => method !== 'GET').map(({ path }) => path)).toEqual([
    '/yes/allowed',
    '/oauth/token',
    '/yes/graphql',
  ]);
  expect(messages).toEqual([graphql('{ a }')]);
  expect(site.requests.filter(({ path }) => /orders|logout|wipe|revoke/.test(path))).toEqual([]);
  expect([result.failures, result.heldPaths]).toEqual([[], ['/', '/submits', '/writes']]);
  expect(await published(dataDir, result)).toContain('orderlist');
  expect(rulesByPath(result.skipped)).toEqual({
    '/orders/7/delete': 'action',
    '/orders/8': 'action',
    '/wipe': 'action',
    '/logout': 'sign-out',
  });
  const refused = result.notices.flatMap(
    (notice) => /^Refused (\w+) \w+:\/\/[^/]+(\S+):/.exec(notice)?.slice(1).join(' ') ?? [],
  );
  expect(refused.sort()).toEqual([
    'DELETE /no/worker',
    'PATCH /no/shared',
    'POST /no/7/approve',
    'POST /no/form',
    'POST /no/graphql',
    'PUT /no/1',
    'SEND /live',
  ]);
  expect(result.notices.join('\n')).toContain(`${site.url('/orders/7/delete')}: looks like an action (delete)`);
});

test('a link is an action by what it asks or says, and a page if a plain link shares its address', async () => {
  const body = `<a href="/a" onclick="return confirm('Sure?')">x</a> <a href="/b?id=4">Delete</a>
    <a href="/c">x</a> <a href="/c">Sign out</a> <a href="/d" hx-put="/d">x</a>
    <a href="/orders/1" data-method="delete" data-confirm="Sure?">Delete</a> <a href="/orders/1">Show</a>
    <a href="/api/map-delete">delete</a>`;
  const { site, crawl } = await subject({
    '/': page('Home', { body }),
    '/orders/1': page('Order'),
    '/api/map-delete': page('Map'),
  });
  await crawl({ headers: { 'X-Key': 'open-sesame' }, render: 'never' });
  const asked = site.requests.map(({ target }) => target);
  expect(asked).toEqual(expect.arrayContaining(['/orders/1', '/api/map-delete']));
  expect(asked.filter((url) => /^\/[a-d]\b/.test(url))).toEqual([]);
});

test.for([
  ['/api/sessions?1767', '/api/sessions?1768', '/api/sessions/7'],
  ['/orders/7/items', '/orders/a8f/items', '/orders/7/items/9'],
  [
    '/index.php?rest_route=/wp/v2/posts/7&_locale=user',
    '/index.php?rest_route=/wp/v2/posts/8&n=1&_locale=user',
    '/index.php?rest_route=/wp/v2/users/7&_locale=user',
  ],
  ["/a.b/(it's)/$x?token=secret", "/a.b/(it's)/$x?token=other", "/aXb/(it's)/$x"],
] as const)('the flag for %s allows its like and no other, and is safe to paste', ([refused, alike, other]) => {
  const pattern = patternFor({ method: 'POST', url: `https://example.com${refused}` });
  const allows = (path: string): boolean => new RegExp(pattern).test(`POST https://example.com${path}`);
  expect([allows(refused), allows(alike), allows(other)]).toEqual([true, true, false]);
  expect(pattern).not.toMatch(/'|secret/);
});

test('what the browser refused is not sent by a shortcut, a revalidation or a redirect either', async () => {
  const marking = (title: string, links?: string[]): string =>
    page(title, { links, head: `<script>fetch('/mail/mark-all-read'); fetch('/hop').then((r) => r.text())</script>` });
  const { site, crawl } = await subject(
    {
      '/': marking('Home', numbered(14)),
      ...Object.fromEntries(numbered(14).map((path) => [path, marking(path)])),
      '/hop': json(1),
    },
    { render: 'auto', basicAuth: 'ann:pa55word' },
  );
  await crawl();
  expect((await crawl()).paths.revalidated).toBeGreaterThan(0);
  site.routes['/hop'] = redirect('/abmelden');
  await crawl();
  expect([site.hits('/mail/mark-all-read'), site.hits('/abmelden')]).toEqual([0, 0]);
});

test('a check reports a page that needed a refused request as not checked, and still finds what is broken', async () => {
  const report = `const { rows } = await (await fetch('/api/report?kind=sales', { method: 'POST' })).json();`;
  const site = await serve({
    '/': page('Home', { links: ['/blank#total', '/throws', '/broken'] }),
    '/blank': app('Blank', `${report} main.innerHTML = rows.join()`),
    '/throws': app('Throws', `main.innerHTML = 'Sales'; ${report} rows.join()`),
    '/broken': app(
      'Broken',
      `main.innerHTML = 'Cart'; await fetch('/api/seen', { method: 'PUT' }); throw new Error('No cart')`,
    ),
  });
  const { findings, skipped, pages, complete } = await check({
    seeds: [site.origin],
    headers: { Cookie: 'sid=0123456789abcdef' },
  });

  expect(findings).toMatchObject([{ rule: 'page-error', message: expect.stringContaining('No cart') }]);
  expect(rulesByPath(skipped)).toEqual({ '/blank': 'refused-request', '/throws': 'refused-request' });
  expect([pages, complete]).toEqual([3, false]);
  expect(skipped[0]?.reason).toBe(`needs POST ${site.url('/api/report?kind=sales')}, which was refused`);
});
