import { expect, test } from 'vitest';
import { createLinkResolver } from '../../src/export/link-resolver.ts';
import { readingOrder } from '../../src/export/order/reading-order.ts';
import { SITE } from '../support/documents.ts';
import { type Draft, pageSet } from './pdf/books.ts';

/** The paths, with a `>` for each level of depth. */
function orderOf(drafts: Record<string, Draft>): string {
  const pages = pageSet(drafts);
  const entries = readingOrder(pages, createLinkResolver(pages));
  return entries.map(({ url, depth }) => '>'.repeat(depth) + url.slice(SITE.length)).join(' ');
}

const item = (path: string, inner = ''): string => `<li><a href="${path}">Title</a>${inner}</li>`;
const list = (...paths: string[]): string => `<ul>${paths.map((path) => item(path)).join('')}</ul>`;
const withMenu = (menu: string[], paths = menu): Record<string, Draft> =>
  Object.fromEntries(paths.map((path) => [path, { menu }]));

test('a sidebar gives the order, whatever the text links to first', () => {
  const menu = ['/', '/#/starter', '/#/guide/shaping', '/#/guide/baking', '/#/faq'];
  const home = { menu, html: '<a href="/#/faq">Ask</a> or <a href="/#/guide/baking?id=oven">bake</a>' };
  expect(orderOf({ ...withMenu(menu), '/': home })).toBe(menu.join(' '));
});

test('a top bar does not tear the first page from its section', () => {
  const bar = ['/', '/guide/install', '/changes', '/api/z'];
  const guide = ['/guide/install', '/guide/configure', '/guide/bake'];
  const api = ['/api/z', '/api/a'];
  const pages = { ...withMenu(bar), ...withMenu([...bar, ...guide, ...api], [...guide, ...api]) };
  expect(orderOf(pages)).toBe('/ /guide/install /guide/configure /guide/bake /api/z /api/a /changes');
});

test('a link that skips to the content does not move its page', () => {
  const sidebar = ['/', '/guide/install', '/changes', '/guide/configure', '/guide/bake', '/api/z'];
  const pages = [...sidebar, '/guide/hidden'].map((path): [string, Draft] => [path, { menu: [path, ...sidebar] }]);
  expect(orderOf(Object.fromEntries(pages))).toBe(
    '/ /guide/install /guide/configure /guide/bake /api/z /changes /guide/hidden',
  );
});

test('sidebars that unfold one section at a time add up', () => {
  const pages = {
    ...withMenu(['/', '/z', '/m', '/a']),
    ...withMenu(['/', '/z', '/z2', '/z1', '/m', '/a'], ['/z', '/z1', '/z2']),
    ...withMenu(['/', '/z', '/m', '/m1', '/a'], ['/m', '/m1']),
  };
  expect(orderOf(pages)).toBe('/ /z /z2 /z1 /m /m1 /a');
});

test("tables of contents nest, and Sphinx's bars and indexes do not disturb them", () => {
  const bar = (next: string, previous: string): string[] => ['/genindex.html', next, previous, '/index.html'];
  const pages = {
    '/index.html': { menu: ['/genindex.html', '/tutorial.html'], html: list('/tutorial.html', '/library.html') },
    '/tutorial.html': { menu: bar('/start.html', '/index.html'), html: list('/start.html', '/end.html') },
    '/start.html': { menu: bar('/end.html', '/tutorial.html'), html: '<p>See <a href="/os.html">os</a></p>' },
    '/end.html': { menu: bar('/library.html', '/start.html') },
    '/library.html': {
      menu: bar('/sys.html', '/end.html'),
      html: `<ul>${item('/sys.html', list('/sys.html#argv', '/os.html'))}${item('/abc.html')}</ul>`,
    },
    '/sys.html': { menu: bar('/os.html', '/library.html') },
    '/os.html': { menu: bar('/abc.html', '/sys.html') },
    '/abc.html': { menu: ['/genindex.html', '/os.html', '/index.html'] },
    '/genindex.html': { html: list('/abc.html', '/os.html', '/end.html', '/sys.html', '/start.html') },
  };
  expect(orderOf(pages)).toBe(
    '/index.html /tutorial.html >/start.html >/end.html /library.html >/sys.html >>/os.html >/abc.html /genindex.html',
  );
});

test('a table of contents may be a definition list, and an index in that form is none', () => {
  const term = (path: string): string => `<dt><a href="${path}">Title</a></dt>`;
  const pages = {
    ...withMenu([], ['/z', '/y', '/x', '/appendix']),
    '/': { html: `<dl>${term('/z')}<dd><dl>${term('/y')}${term('/x')}</dl></dd>${term('/appendix')}</dl>` },
    '/terms': { html: `<dl>${['/appendix', '/x', '/y', '/x', '/z', '/y', '/', '/z'].map(term).join('')}</dl>` },
  };
  expect(orderOf(pages)).toBe('/ /z >/y >/x /appendix /terms');
});

test('a long map of the whole site gives the order, and itself goes to the back', () => {
  const paths = Array.from({ length: 20 }, (_, index) => `/${20 - index}`);
  const sections = paths.flatMap((path) => Array.from({ length: 25 }, (_, index) => `${path}#${index}`));
  const pages = { ...withMenu([], paths), '/': {}, '/contents': { html: list(...sections) } };
  expect(orderOf(pages)).toBe(['/', ...paths, '/contents'].join(' '));
});

test('pages that list each other, or that nothing lists, are each there once', () => {
  const pages = { '/': { html: '<a href="/z">Z</a>' }, '/a': { html: list('/b') }, '/b': { html: list('/a') } };
  expect(orderOf({ ...pages, '/y': {}, '/z': {} })).toBe('/ /z /a >/b /y');
});
