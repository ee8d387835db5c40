import { describe, expect, test } from 'vitest';
import { startMeili } from '../support/meili.ts';
import {
  app,
  type Handler,
  html,
  htmlDocument,
  json,
  page,
  type Route,
  type Routes,
  redirect,
  serve,
  sitemap,
  status,
  text,
} from '../support/site.ts';
import { tempDir } from '../support/temp.ts';
import { pathOf, star, subject } from './harness.ts';

const NOTICE = page('Back soon', { body: '<p>We are working on the site, and expect to be done within the hour.</p>' });
const cutOff: Handler = (_req, res) => {
  res.writeHead(200, { 'content-type': 'text/html', 'content-length': 9999 });
  res.write(page('Half'), () => res.destroy());
};

/** `/leaf` is reached only through `/hub`. */
function tree(): Routes {
  return {
    '/': page('Home', { links: ['/hub', '/a', '/b'] }),
    '/hub': page('Hub', { links: ['/leaf'] }),
    '/leaf': page('Leaf'),
    '/a': page('A'),
    '/b': page('B'),
  };
}

const everywhere = (route: Route): Routes => Object.fromEntries(Object.keys(tree()).map((path) => [path, route]));
const SIGN_IN = page('Sign in', { body: '<input type="password">' });

const HARMS: [string, Routes][] = [
  ['a notice at every address', { ...everywhere(NOTICE), '*': NOTICE }],
  ['a notice in place of every page', everywhere(NOTICE)],
  ['a noindex notice', everywhere(html(NOTICE, { 'x-robots-tag': 'noindex' }))],
  ['a redirect to a notice', { ...everywhere(redirect('/soon')), '/soon': NOTICE }],
  ['a permanent redirect to a notice', { ...everywhere(redirect('/soon', 301)), '/soon': NOTICE }],
  ['a notice below the home page', { '/hub': NOTICE, '/a': NOTICE, '/b': NOTICE }],
  ['a notice on two pages and at unknown addresses', { '/a': NOTICE, '/b': NOTICE, '*': NOTICE }],
  ['a hub that answers 500', { '/hub': status(500) }],
  ['a hub that answers 401', { '/hub': status(401) }],
  ['a hub that answers 403', { '/hub': status(403) }],
  ['a hub that is cut off', { '/hub': cutOff }],
  ['a blank hub', { '/hub': htmlDocument('Hub', '') }],
  ['a hub that turns into JSON', { '/hub': json({ error: true }) }],
  ['a hub behind a login wall', { '/hub': redirect('/login'), '/login': SIGN_IN }],
  ['a hub that redirects in a loop', { '/hub': redirect('/hub') }],
  ['a robots.txt that fails', { '/robots.txt': status(500) }],
];

describe('nothing is lost', () => {
  test.for(HARMS)('to %s, twice running', async ([, harm]) => {
    const { site, crawl } = await subject(tree());
    const { held } = await crawl();
    Object.assign(site.routes, harm);
    expect((await crawl()).held).toMatchObject(held);
    expect((await crawl()).held).toMatchObject(held);
  });

  test('from a fresh data directory either', async () => {
    const { url: meiliUrl, key: meiliKey, documents } = await startMeili();
    const { site, crawl } = await subject(tree(), { meiliUrl, meiliKey });
    await crawl();
    const before = await documents();
    expect(before).toHaveLength(5);
    for (const [name, harm] of HARMS) {
      site.routes = { ...tree(), ...harm };
      await crawl({ dataDir: tempDir() });
      expect(await documents(), name).toEqual(expect.arrayContaining(before));
    }

    // This directory has seen the hub only fail, and that in a crawl that was cut short.
    const dataDir = tempDir();
    site.routes = { ...tree(), '/hub': status(500) };
    await crawl({ dataDir, maxPages: 3, concurrency: 1 });
    await crawl({ dataDir });
    expect(await documents()).toEqual(expect.arrayContaining(before));

    site.routes['/leaf'] = status(404);
    expect(await crawl({ dataDir: tempDir() })).toMatchObject({ removed: 1 });
  });

  test('to a failed API behind a shell, or a body that is cut off in the browser', async () => {
    const shell = (onError: string): string =>
      app(
        'App',
        `const answer = await fetch('/api' + location.pathname);
        if (answer.ok) main.innerHTML = await answer.text();
        else { ${onError} main.textContent = 'Try again'; }`,
      );
    const view = (name: string, more = ''): Handler => text(`<p>${`All about ${name}. `.repeat(9)}</p>${more}`);
    const routes = {
      '/': page('Home', { links: ['/hub', '/a', '/b'] }),
      '/hub': shell(''),
      '/a': shell("history.replaceState(null, '', '/oops'); document.title = 'Oops';"),
      '/api/hub': view('hubs', '<a href="/leaf">Leaf</a>'),
      '/api/a': view('a'),
      '/b': page('B'),
      '/leaf': page('Leaf'),
    };
    const { site, crawl } = await subject(routes, { render: 'always' });
    const { held, heldPaths } = await crawl();
    expect(heldPaths).toHaveLength(5);
    Object.assign(site.routes, { '/api/hub': status(500), '/api/a': status(500), '/b': cutOff });
    expect((await crawl()).held).toMatchObject(held);
  });
});

describe('a page is removed', () => {
  test.for<[string, Routes]>([
    ['404', { '/a': status(404) }],
    ['410', { '/a': status(410) }],
    ['noindex', { '/a': page('A', { head: '<meta name="robots" content="noindex">' }) }],
    ['robots.txt', { '/robots.txt': text('User-agent: *\nDisallow: /a') }],
    ['a permanent redirect to a good page', { '/a': redirect('/b', 301) }],
    ['a lost link', { '/': page('Start', { links: ['/hub', '/b'] }) }],
  ])('for %s', async ([, change]) => {
    const { site, crawl } = await subject(tree());
    await crawl();
    Object.assign(site.routes, change);
    expect(await crawl()).toMatchObject({ removed: 1, heldPaths: ['/', '/b', '/hub', '/leaf'] });
  });

  test('for a soft 404, while the site shows the error page that it always has', async () => {
    const { site, crawl } = await subject({ ...tree(), '*': page('Not found') });
    await crawl();
    Object.assign(site.routes, { '/a': page('Not found'), '/b': page('Not found') });
    expect(await crawl()).toMatchObject({ removed: 2, heldPaths: ['/', '/hub', '/leaf'] });
  });

  test('for a lost link by the second run, if no other page reads as it did', async () => {
    const { site, crawl } = await subject(star(1));
    await crawl();
    site.routes['/'] = page('Start');
    expect((await crawl()).heldPaths).toHaveLength(2);
    expect(await crawl()).toMatchObject({ indexed: 1, heldPaths: ['/'] });
  });

  test('although another page has always failed', async () => {
    const { site, crawl } = await subject({ ...star(3), '/p1': status(500) });
    await crawl();
    site.routes['/'] = page('Home', { links: ['/p1', '/p2'] });
    expect((await crawl()).heldPaths).toEqual(['/', '/p2']);
  });

  test('for --exclude, without being asked for', async () => {
    const { site, crawl } = await subject(tree());
    await crawl();
    expect((await crawl({ exclude: ['/a$'] })).heldPaths).toEqual(['/', '/b', '/hub', '/leaf']);
    expect(site.hits('/a')).toBe(1);
  });

  test('for a notice everywhere, once --force-prune accepts it', async () => {
    const { site, crawl } = await subject(tree());
    await crawl();
    site.routes = everywhere(NOTICE);
    expect((await crawl({ forcePrune: true })).heldPaths).toEqual(['/']);
  });
});

test('a narrower crawl touches nothing outside, nor what only that links to', async () => {
  const { site, crawl } = await subject({
    '/': page('Home', { links: ['/docs/', '/blog'] }),
    '/blog': page('Blog', { links: ['/docs/deep'] }),
    '/docs/': page('Docs', { links: ['/docs/old'] }),
    '/docs/old': page('Old'),
    '/docs/deep': page('Deep'),
  });
  await crawl();
  Object.assign(site.routes, { '/blog': status(404), '/docs/': page('Docs') });
  const kept = ['/', '/blog', '/docs/', '/docs/deep'];
  expect((await crawl({ seeds: [site.url('/docs/')] })).heldPaths).toEqual(kept);
  expect((await crawl({ include: ['/docs/'] })).heldPaths).toEqual(kept);
  expect(site.hits('/blog')).toBe(1);
});

test('--public-url lets a preview on any port stand for the site', async () => {
  const { crawl } = await subject(tree(), { publicUrl: 'https://docs.example' });
  expect((await crawl()).targets[0]?.added).toContain('https://docs.example/leaf');
  const preview = await serve({ ...tree(), '/hub': status(500), '/a': status(404) });
  const result = await crawl({ seeds: [preview.origin] });
  expect(result).toMatchObject({ sites: ['https://docs.example'], heldPaths: ['/', '/b', '/hub', '/leaf'] });
});

test('--dry-run reports the plan and changes nothing', async () => {
  const { site, crawl } = await subject(tree());
  const { held } = await crawl();
  Object.assign(site.routes, { '/a': status(404), '/b': page('Better') });
  const result = await crawl({ dryRun: true });
  expect(result).toMatchObject({ status: 'dry-run', held });
  expect(result.targets).toMatchObject([{ changed: [site.url('/b')], removed: [{ url: site.url('/a') }] }]);
});

test.for(['fails', 'is missing', 'is no sitemap', 'redirects away'] as const)(
  'while a declared sitemap %s, its pages are asked for and only the dead ones go',
  async (fault) => {
    const elsewhere = await serve({});
    const { site, crawl } = await subject({ ...star(2), '/': page('Home'), '/robots.txt': text('Sitemap: /map.xml') });
    site.routes['/map.xml'] = sitemap([site.url('/p1'), site.url('/p2')]);
    await crawl();
    const faults = {
      fails: status(500),
      'is missing': status(404),
      'is no sitemap': NOTICE,
      'redirects away': redirect(elsewhere.url()),
    };
    Object.assign(site.routes, { '/map.xml': faults[fault], '/p2': status(404) });
    expect(await crawl()).toMatchObject({ complete: false, heldPaths: ['/', '/p1'] });
    expect(elsewhere.requests).toEqual([]);
  },
);

test('a refused plan can be accepted without loading its pages again', async () => {
  const { site, crawl } = await subject(star(20));
  await crawl();
  site.routes = star(2);
  const refused = await crawl();
  expect([refused.status, refused.heldPaths.length]).toEqual(['refused', 21]);
  const accepted = await crawl({ resume: true, forcePrune: true });
  expect(accepted.targets[0]?.removed.map(({ url }) => pathOf(url))).toHaveLength(18);
  expect(site.hits('/p1')).toBe(2);
});
