import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type CheckResult, check, crawl, formatCheckSummary } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import { app, hang, htmlDocument, json, page, type Routes, redirect, script, serve, status } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const pathOf = (url: string): string => url.replace(/^http:\/\/[^/]+/, '');
const listed = ({ findings }: CheckResult): string[] =>
  findings.map(({ rule, url }) => `${rule} ${pathOf(url)}`).sort();
const prose = (topic: string): string =>
  `<p>${`A long account of ${topic} and of all that goes with it. `.repeat(12)}</p>`;
const article = (title: string, body = '', head = ''): string => page(title, { head, body: prose(title) + body });
const withHome = (routes: Routes, links = Object.keys(routes)): Routes => ({ '/': page('Home', { links }), ...routes });
const checked = async (routes: Routes, options: object = {}): Promise<CheckResult> =>
  check({ seeds: [(await serve(routes)).origin], ...options });

test('a crash is one finding, whatever caught it, and a page that survives an error or tells of one has none', async () => {
  const caught = (title: string, error: string, view: string): string =>
    app(title, `try { ${error} } catch (e) { console.error('Caught', e); console.error(e); main.innerHTML = ${view} }`);
  const result = await checked(
    withHome({
      '/boundary': caught('A', 'null.a', `'<h1>Jotain meni pieleen</h1>'`),
      '/widget': caught('B', `throw new Error('The chart has no axis')`, `'${prose('sales')}<p>' + e.message + '</p>'`),
      '/server': htmlDocument('C', '<main><h1>500</h1><p>Internal Error</p></main>'),
      '/blank': app('D', 'null.d'),
      '/php': `<title>E</title>${prose('e')}<br><b>Fatal error</b>: Uncaught Error in <b>/srv/e.php</b> on line <b>7</b><br>`,
      '/survivor': article('F', '<script>try { null.f } catch (e) { console.error(e) }</script>'),
      '/short': page('G', { body: '<script>try { null.f } catch (e) { console.error(e) }</script>' }),
      '/guide': article(
        'Something went wrong',
        '<pre><b>Fatal error</b>: in <b>a.php</b> on line <b>7</b></pre><p>Look there.</p>',
      ),
    }),
  );
  expect(listed(result)).toEqual([
    expect.stringMatching(/^console-error \/(survivor|short)$/),
    ...['/blank', '/boundary', '/php', '/server', '/widget'].map((path) => `page-error ${path}`),
  ]);
});

test('an error in the body of a success is a warning, and a level can make it an error', async () => {
  const routes = {
    '/': app(
      'Jobs',
      `for (const api of ['a', 'b', 'c']) await (await fetch('/api/' + api)).json(); main.append('No jobs')`,
    ),
    '/api/a': json({ errors: [{ message: 'locked' }] }),
    '/api/b': json({ error: null, errors: [], jobs: [] }),
    '/api/c': json({ error: { code: 0, message: 'fine' } }),
  };
  expect(await checked(routes)).toMatchObject({
    status: 'passed',
    findings: [{ rule: 'api-error', subject: '/api/a' }],
  });
  expect(await checked(routes, { levels: { 'api-error': 'error' } })).toMatchObject({ status: 'failed' });
});

test('a check fails if the site drops its session, or shows far fewer pages than the baseline remembers', async () => {
  const site = await serve(withHome({ '/a': page('A'), '/b': page('B') }));
  const options = { seeds: [site.origin], baseline: join(tempDir(), 'known.json') };
  await check({ ...options, updateBaseline: true });
  site.routes['/'] = app('Home', `localStorage.removeItem('token'); main.append('Welcome, stranger')`);
  expect(listed(await check(options))).toEqual(['min-pages /']);

  const storageState = {
    cookies: [],
    origins: [{ origin: site.origin, localStorage: [{ name: 'token', value: 'abc-123-def' }] }],
  };
  expect(listed(await check({ ...options, storageState, updateBaseline: true }))).toEqual(['signed-out /']);
  expect(JSON.parse(readFileSync(options.baseline, 'utf8')).pages).toBe(3);
});

test('an incomplete check names what it never saw, and can be made to fail', async () => {
  const routes = withHome({ '/a': page('A'), '/b': page('B') });
  const result = await checked(routes, { maxPages: 2 });
  expect(result).toMatchObject({ status: 'passed', unseen: ['/b'] });
  expect(result.checked.map(pathOf)).toEqual(['/', '/a']);
  expect(formatCheckSummary(result)).toContain('Never seen (1):\n  /b');
  expect(listed(await checked(routes, { maxPages: 2, requireComplete: true }))).toEqual(['incomplete /']);
});

test('a preview is held against production, and against a stored crawl of it', async () => {
  const shared = {
    '/same': article('Same', '<img src="/no.png" alt="">'),
    '/old': article('Old'),
    '/moved': article('Moved'),
  };
  const production = await serve(
    withHome({
      ...shared,
      '/cut': article('Cut'),
      '/edit': article('Edit', '<h2 id="fees">Fees</h2><p>Ten</p><p>Edited 2 minutes ago</p>'),
      '/hide': article('Hide'),
    }),
  );
  const preview = await serve({
    ...withHome({
      '/same': shared['/same'],
      '/new': article('New'),
      '/cut': page('Cut'),
      '/edit': article('Edit', '<h2 id="prices">Fees</h2><p>Twelve</p><p>Edited 3 minutes ago</p>'),
      '/hide': article('Hide', '', '<meta name="robots" content="noindex">'),
    }),
    '/moved': redirect('/new', 301),
  });
  const losses = ['lost-anchor /edit', 'lost-content /cut', 'lost-page /old', 'new-noindex /hide'];

  const result = await check({
    seeds: [`${preview.origin}/?token=open-sesame`],
    against: production.origin,
    headers: { 'x-key': 'open-sesame' },
  });
  expect(listed(result)).toEqual(losses);
  expect(result.known).toMatchObject([{ subject: '/no.png' }]);
  expect(result.changes?.added).toContain(preview.url('/new'));
  expect(result.changes?.removed.map(pathOf).sort()).toEqual(['/moved', '/old']);
  expect(result.changes?.changed).toContainEqual({ url: preview.url('/edit'), diff: ['- Ten', '+ Twelve'] });
  expect(JSON.stringify(production.requests)).not.toContain('open-sesame');

  const dataDir = tempDir();
  await crawl({ seeds: [production.origin], dataDir });
  expect(listed(await check({ seeds: [preview.origin], against: dataDir }))).toEqual([
    'failed-request /no.png',
    ...losses,
  ]);
});

test('a site that is down is a finding, and so is a production that is', async () => {
  const [up, down] = [await serve({ '/': page('Home') }), await serve({ '*': status(401) })];
  for (const options of [{ seeds: [down.origin] }, { seeds: [up.origin], against: down.origin }])
    expect(await check(options)).toMatchObject({ status: 'unreachable', findings: [{ rule: 'unreachable' }] });
});

test("the team's own rules hold for what a visitor sees, also on a page that nothing links to", async () => {
  const routes = {
    ...withHome({
      '/a': page('A', { body: '<p>Total: <b>nan</b></p>' }),
      '/b': page('B', { body: '<p hidden id="pay">NaN</p>' }),
    }),
    '/checkout': page('Checkout', { body: '<button data-test="pay">Pay</button>' }),
  };
  const require = ['/b=#pay', '/checkout/=[data-test=pay]', '/checkout=[data-test=pay]', '/*=h1', '/nowhere/*=h1'];
  const result = await checked(
    { ...routes, '/checkout/': redirect('/checkout') },
    { forbidTexts: [/\bNaN\b/i], require },
  );
  expect(listed(result)).toEqual(['forbidden-text /a', 'missing-element /b', 'missing-element /nowhere/*']);
  expect(result.findings[0]?.message).toBe('shows "Total: nan"');
});

test('axe-core gives one finding for each rule and component', async () => {
  const body = (hash: string): string =>
    `<img class="avatar_${hash}" src="data:,"><img class="avatar_${hash}" src="data:,">`;
  const routes = withHome({ '/a': page('A', { body: body('x1Yz') }), '/b': page('B', { body: body('9Qab') }) });
  const { findings } = await checked(routes, { a11y: true });
  expect(findings.filter(({ subject }) => subject.startsWith('image-alt'))).toMatchObject([
    { rule: 'a11y', subject: 'image-alt img.avatar', foundOnCount: 2 },
  ]);
});

test('a time-out counts only if it comes back alone, and has no finding for its requests', async () => {
  // The first two requests for the script, which come side by side, are never answered.
  let waiting = 0;
  const site = await serve({
    ...withHome(
      Object.fromEntries(
        ['/a', '/b'].map((path) => [
          path,
          app(path, `await import('/busy.js?${path}'); main.append('${path} is here')`),
        ]),
      ),
    ),
    '/busy.js?/a': () => (++waiting <= 2 ? hang() : script('')),
    '/busy.js?/b': () => (++waiting <= 2 ? hang() : script('')),
  });
  expect(
    listed(await check({ seeds: [site.origin], timeout: '3s', concurrency: 2, disableRules: ['slow-page'] })),
  ).toEqual([]);

  const stuck = page('Stuck', {
    body: '<img src="/never.png"><script>onload = null; setTimeout(() => { for (;;); }, 700)</script>',
  });
  expect(listed(await checked({ ...withHome({ '/stuck': stuck }), '/never.png': hang() }, { timeout: '3s' }))).toEqual([
    'timeout /stuck',
  ]);
});

test('a sign-in page, the home page with a query and an anchor that a script handles are no dead ends', async () => {
  const signIn = {
    ...withHome({ '/login': page('Sign in', { body: '<input type="password">' }) }),
    '*': redirect('/login'),
  };
  expect(listed(await checked({ ...signIn, '/robots.txt': status(404) }))).toEqual([]);

  const anchors = `<a href="#edit" onclick="return false">Edit</a> <a href="#here" id="here">Here</a> <a href="#typo">Typo</a>
    <script>for (const a of document.links) a.addEventListener('click', function scrollSmoothly() {})</script>`;
  const home = page('Home', { links: ['/?tab=2', '/a'], body: anchors });
  expect(listed(await checked({ '*': home, '/a': page('A'), '/robots.txt': status(404) }))).toEqual([
    'broken-anchor /#typo',
    'broken-anchor /?tab=2#typo',
  ]);
});

test("a link that sends a stranger to sign in is a warning, and so is a dead one in a script's template", async () => {
  const body = `<div><p>The text.</p></div><div hidden><a href="/blame/">Blame</a></div>
    <span>More</span><div hidden><a href="/menu-item">Item</a></div><a href="/edit">Edit</a>`;
  const signIn = { '/edit': redirect('/login'), '/login': page('Sign in', { body: '<input type="password">' }) };
  const { findings } = await checked({ '/': page('Home', { body }), ...signIn });
  expect(findings.map(({ severity, subject }) => `${severity} ${subject}`)).toEqual([
    'error /menu-item',
    'warning /blame/',
    'warning /edit',
  ]);
});

test("a known hydration mismatch excuses its own route's pages, and no others", async () => {
  const mismatch = (title: string): string =>
    page(title, { body: `<script>console.error('Hydration completed but contains mismatches.')</script>` });
  const baseline = join(tempDir(), 'known.json');
  await checked(withHome({ '/blog/a': mismatch('A') }), { baseline, updateBaseline: true });
  const result = await checked(withHome({ '/blog/b': mismatch('B'), '/cart': mismatch('Cart') }), { baseline });
  expect(listed(result)).toEqual(['console-error /cart']);
});

test('a program may sign in with a function, and give patterns as regular expressions', async () => {
  const site = await serve({
    '/': ({ headers }) => (headers.cookie ? page('Home', { links: ['/Drafts/a', '/gone'] }) : page('Sign in')),
  });
  const result = await check({
    seeds: [site.origin],
    login: (page) => page.evaluate('document.cookie = "sid=abcdef123456"'),
    exclude: [/\/drafts\//i],
  });
  expect(listed(result)).toEqual(['broken-link /gone']);
});

test.for([
  [['--level', 'nope=error'], /--level must name a rule/],
  [['--level', 'slow-page'], /--level must set a rule to error or warning/],
  [['--require', '#pay'], /--require must have the form/],
  [['--require', '/a=a[b'], /--require must be a standard CSS selector/],
  [['--against', './no-such-folder'], /--against must be the URL of production or a data directory/],
  [['--against', 'https://example.com/v2/'], /--against must be an origin/],
] as const)('%j is refused', async ([flags, message]) => {
  expect(await runCli(['check', 'localhost:1', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});
