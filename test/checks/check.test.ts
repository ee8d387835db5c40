import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { expect, test } from 'vitest';
import { type CheckResult, check } from '../../src/index.ts';
import { runCli } from '../support/cli.ts';
import {
  app,
  delayed,
  hang,
  html,
  htmlDocument,
  inTurn,
  json,
  page,
  redirect,
  script,
  send,
  serve,
  sitemap,
  status,
  text,
} from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

const pathOf = (url: string): string => url.replace(/^http:\/\/[^/]+/, '');
const listed = ({ findings }: CheckResult): string[] =>
  findings.map(({ rule, url }) => `${rule} ${pathOf(url)}`).sort();
const running = (title: string, source: string): string => page(title, { body: `<script>${source}</script>` });

test('each fault of a site is one finding, with its pages and the way there', async () => {
  const bundle = await transform('export {};\n\nfunction total(cart) {\n  return cart.sum;\n}\ntotal(window.cart);', {
    minify: true,
    sourcemap: true,
    sourcefile: 'src/cart.js',
  });
  const links = [
    '/shop',
    '/gone',
    '/moved',
    '/loop',
    '/account',
    '/blank',
    '/untitled',
    '/a.pdf',
    '/shop#no',
    '/shop#yes',
  ];
  const site = await serve({
    '/': html(page('Home', { links, head: '<meta name="robots" content="noindex, nofollow">' }), {
      'x-robots-tag': 'none',
    }),
    '/sitemap.xml': (req) => sitemap([`http://${req.headers.host}/orphan`]),
    '/shop': page('Shop', {
      links: ['/cart', '/gone'],
      body: '<img id="yes" src="/logo.png"><a download href="/a.csv">CSV</a>',
    }),
    '/cart': page('Cart', {
      links: ['/gone'],
      body: `<img src="/logo.png"><script type="module" src="/cart.js"></script><script src="/shell.js"></script>
        <script>fetch('/api'); console.error('%s is %d', 'stock', 3); Promise.reject({ code: 7 })</script>`,
    }),
    '/cart.js': script(`${bundle.code}//# sourceMappingURL=cart.js.map`),
    '/cart.js.map': text(bundle.map),
    '/shell.js': page('Shell'),
    '/api': status(500),
    '/moved': redirect('/nowhere'),
    '/loop': redirect('/loop'),
    '/account': redirect('/login'),
    '/login': page('Sign in', { body: '<input type="password">' }),
    '/blank': app('Blank', ''),
    '/untitled': htmlDocument('', '<main>No name</main>'),
  });

  const result = await check({ seeds: [site.origin] });
  expect(listed(result)).toEqual([
    'blank-page /blank',
    'broken-anchor /shop#no',
    'broken-link /a.csv',
    'broken-link /a.pdf',
    'broken-link /gone',
    'broken-link /moved',
    'broken-link /orphan',
    'console-error /cart',
    'failed-request /api',
    'failed-request /logo.png',
    'failed-request /shell.js',
    'login-required /account',
    'missing-title /untitled',
    'page-error /cart',
    'page-error /cart',
    'redirect-loop /loop',
  ]);
  const bySubject = (subject: string) => result.findings.find((finding) => finding.subject.startsWith(subject));
  expect(bySubject('/gone')?.foundOn.map(pathOf)).toEqual(['/', '/shop', '/cart']);
  expect(bySubject('/api')?.trail.map(pathOf)).toEqual(['/', '/shop', '/cart']);
  expect(bySubject('/orphan')?.foundOn.map(pathOf)).toEqual(['/sitemap.xml']);
  expect(bySubject('TypeError')?.stack?.[0]).toMatchObject({ file: site.url('/src/cart.js'), line: 4 });
  expect(result.findings.map(({ message }) => message)).toEqual(expect.arrayContaining(['stock is 3', '{ code: 7 }']));
});

test('what passes on a second try, or troubles no visitor, is no finding', async () => {
  const site = await serve({
    '/': page('Home', {
      links: ['/late', '/once', '/calm', '/a.pdf'],
      head: '<link rel="prefetch" href="/no.js"><link rel="icon" href="/no.png">',
    }),
    '/late': inTurn(status(404), page('Late')),
    '/once': inTurn(running('Once', 'fetch("/api"); throw new Error("once")'), running('Once', 'fetch("/api")')),
    '/api': inTurn(status(404), json({})),
    '/a.pdf': inTurn(status(503), send(200, 'application/pdf', '%PDF')),
    '/calm': running(
      'Calm',
      `const stop = new AbortController(); fetch('/hang', { signal: stop.signal }); stop.abort();
       new Audio('/a.mp3').play();
       const late = Promise.reject(new Error('handled late')); setTimeout(() => late.catch(() => {}), 100);`,
    ),
    '/hang': hang(),
  });
  expect(await check({ seeds: [site.origin], failOn: 'warning' })).toMatchObject({
    status: 'passed',
    pages: 4,
    findings: [],
  });
});

test("an app's shell stands neither for a route nor for a file", async () => {
  const site = await serve({
    '/': page('Home', { links: ['/dead', '/a.pdf', '/slow'] }),
    '/slow': delayed(400, page('Slow')),
    '*': app('App', 'main.innerHTML = "<h1>We looked everywhere</h1>"'),
  });
  const result = await check({ seeds: [site.origin], slowPage: '300ms', minPages: 3 });
  expect(listed(result)).toEqual(
    expect.arrayContaining(['broken-link /a.pdf', 'min-pages /', 'slow-page /slow', 'soft-404 /dead']),
  );
});

test('other sites are asked only on request, once each and within their robots.txt', async () => {
  const other = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /private'),
    '/fine': page('Fine'),
    '/moved': redirect('/private'),
    '/shy': status(403),
    '/down': status(500),
  });
  const links = ['/fine', '/gone', '/moved', '/private', '/shy', '/down'].map(other.url);
  const site = await serve({ '/': page('Home', { links: ['/a', ...links] }), '/a': page('A', { links }) });

  expect(await check({ seeds: [site.origin] })).toMatchObject({ findings: [] });
  expect(other.requests).toEqual([]);
  const result = await check({ seeds: [site.origin], external: true, headers: { 'x-key': 'open-sesame' } });
  expect(listed(result)).toEqual(['broken-link /gone', 'third-party-failure /down']);
  expect(['/fine', '/gone', '/shy', '/private'].map(other.hits)).toEqual([1, 1, 1, 0]);
  expect(JSON.stringify(other.requests)).not.toContain('open-sesame');
});

test('a signed-in check follows no action, and repeats no secret', async () => {
  const key = 'open-sesame-123';
  const site = await serve({
    '/': page('Home', {
      links: [`/a.pdf?key=${key}`, `/gone?key=${key}`, '/delete/a.pdf'],
      body: `<a download data-method="post" href="/export">Export</a><script>throw new Error('bad key ${key}')</script>`,
    }),
    [`/a.pdf?key=${key}`]: send(200, 'application/pdf', '%PDF'),
  });
  const result = await check({ seeds: [site.origin], headers: { 'x-key': key } });
  expect(result.findings.map(({ rule }) => rule)).toEqual(['broken-link', 'page-error']);
  expect(JSON.stringify(result)).not.toContain(key);
  expect(['/delete/a.pdf', '/export'].map(site.hits)).toEqual([0, 0]);
});

test('a baseline holds on another port, and the command writes only its reports', async () => {
  const cwd = tempDir();
  const home = (hash: string, links: string[]): string =>
    page('Home', { links, body: `<img src="/logo-${hash}.png">` });
  const first = await serve({ '/': home('0a1b2c3d', ['/old']) });
  const second = await serve({ '/': home('9f8e7d6c', ['/new']) });
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(cwd, 'step.md') };
  await check({ seeds: [first.origin], baseline: join(cwd, 'known.json'), updateBaseline: true });

  const files = ['--junit', 'out/junit.xml', '--sarif', 'a.sarif', '--html', 'a.html', '--baseline', 'known.json'];
  const { code, stdout, stderr } = await runCli(['check', second.origin, '--json', ...files], { cwd, env });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ subject: '/new' }],
    known: [{ subject: '/logo-*.png' }],
    mended: [{ subject: '/old' }],
  });
  expect(stderr).toMatch(/^::error title=broken-link::.*\/new/m);
  expect(readdirSync(cwd).sort()).toEqual(['a.html', 'a.sarif', 'known.json', 'out', 'step.md']);
  expect(readFileSync(join(cwd, 'a.html'), 'utf8')).toContain('src="data:image/jpeg;base64,/9j/');
});

test('a site that turns the check away is no pass, and leaves the baseline alone', async () => {
  const site = await serve({ '*': status(401) });
  const cwd = tempDir();
  const { code, stderr } = await runCli(
    ['check', site.origin, '--fail-on', 'never', '--baseline', 'b', '--update-baseline'],
    { cwd },
  );
  expect({ code, files: readdirSync(cwd) }).toEqual({ code: 3, files: [] });
  expect(stderr).toMatch(/HTTP 401.*--basic-auth/);
});

test.for([
  [{ disableRules: ['nope'] }, /disableRules must name a rule \(broken-link/],
  [{ failOn: 'always' }, /failOn must be error, warning or never/],
  [{ ignoreUrls: ['('] }, /ignoreUrls must be a regular expression/],
  [{ updateBaseline: true }, /needs baseline/],
  [{ baseline: 'no-such-file.json' }, /Add updateBaseline/],
  [{ junit: 'a', html: './a' }, /a file of their own/],
  [{ minPages: 9, maxPages: 5 }, /more pages than maxPages/],
  [{ meiliUrl: 'x' }, /no option "meiliUrl"/],
] as const)('%j is refused', async ([options, message]) => {
  await expect(check({ seeds: ['localhost'], ...(options as object) })).rejects.toThrow(message);
});

test.for([
  ['{', /not JSON/],
  ['{ "name": "app" }', /not a baseline/],
  ['{ "version": 2 }', /newer version/],
] as const)('the file %s is not overwritten as a baseline', async ([content, message]) => {
  const baseline = join(tempDir(), 'known.json');
  writeFileSync(baseline, content);
  await expect(check({ seeds: ['localhost'], baseline, updateBaseline: true })).rejects.toThrow(message);
});

test('a page that only says "not found" is a soft 404, though a made-up address gets a real one', async () => {
  const lost = (heading: string): string => htmlDocument('Shop', `<main><h1>${heading}</h1></main>`);
  const site = await serve({
    '/': page('Home', { links: ['/a', '/b', '/c', '/status/404'] }),
    '/a': lost('404 - Page not found'),
    '/b': htmlDocument('Not Found | Shop', '<main>Try the search.</main>'),
    '/c': lost('What a 404 means'),
    '/status/404': lost('404 Not Found'),
  });
  expect(listed(await check({ seeds: [site.origin] }))).toEqual(['soft-404 /a', 'soft-404 /b']);
});

test.for([
  ['a server', redirect('/')],
  ['a router', htmlDocument('', `<script>location.replace('/')</script>`)],
] as const)('a link that %s sends home like any unknown address is a soft 404', async ([, fallback]) => {
  const site = await serve({ '/': page('Home', { links: ['/dead', '/home', '/index.html'] }), '*': fallback });
  expect(listed(await check({ seeds: [site.origin] }))).toEqual(['soft-404 /dead']);
});

test('a file may redirect to a viewer on another site, which is asked once', async () => {
  const viewer = await serve({ '*': page('Viewer') });
  const site = await serve({
    '/': page('Home', { links: ['/a.pdf', '/old', viewer.url('/b'), viewer.url('/to-b')] }),
    '/a.pdf': redirect(viewer.url('/a.pdf')),
    '/old': redirect('/'),
  });
  viewer.routes['/to-b'] = redirect('/b');
  expect(listed(await check({ seeds: [site.origin], external: true }))).toEqual([]);
  expect(viewer.requests.map(({ target }) => target).sort()).toEqual(['/a.pdf', '/b', '/robots.txt', '/to-b']);
});

test('a check that saw no page neither passes nor writes a baseline', async () => {
  const site = await serve({ '/': redirect('/login'), '/login': page('Sign in', { body: '<input type="password">' }) });
  const folder = tempDir();
  const seeds = [site.origin];

  expect(listed(await check({ seeds }))).toEqual(['login-required /']);
  for (const lenient of [
    { failOn: 'never' as const },
    { baseline: join(folder, 'known.json'), updateBaseline: true },
  ]) {
    expect(await check({ seeds, ...lenient })).toMatchObject({
      status: 'unreachable',
      problem: expect.stringContaining('Sign in'),
    });
  }
  expect(readdirSync(folder)).toEqual([]);
});

test('crashes on the server are told apart by their pages', async () => {
  const crashing = running(
    'Invoice',
    'throw new Error("An error occurred in the Server Components render. The specific message is omitted")',
  );
  const site = await serve({
    '/': page('Home', { body: '<a href="/a">A</a><a href="/b">B</a>' }),
    '/a': crashing,
    '/b': crashing,
  });
  const { findings } = await check({ seeds: [site.origin] });
  expect(findings.map(({ rule, subject }) => `${rule} ${subject}`)).toEqual(['page-error /a', 'page-error /b']);
});
