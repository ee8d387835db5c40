import { expect, test } from 'vitest';
import type { Probe } from '../../src/finalize/soft-404.ts';
import { subject } from '../crawl/harness.ts';
import { SITE } from '../support/documents.ts';
import { htmlDocument, linksTo } from '../support/pages.ts';
import { finalized, readingOf } from './finalized.ts';

const view = (heading: string, title = 'App', more = ''): string =>
  htmlDocument(title, `<main><h2>Menu</h2><h1>${heading}</h1><p>On ${heading}.</p>${more}</main>`);
const probe = (text: string): Probe[] => [{ folder: `${SITE}/`, text }];

function titlesOf(pages: string[], probes?: Probe[]): string[] {
  const { documentOf } = finalized(Object.fromEntries(pages.map((html, n) => [`/${n}`, readingOf(html)])), probes);
  return pages.map((_, n) => documentOf(`${SITE}/${n}`).title);
}

test.for([2, 3, 20])('where %i pages have one title, each takes its main heading', (count) => {
  const headings = Array.from({ length: count }, (_, n) => `View ${n}`);
  expect(titlesOf(headings.map((heading) => view(heading)))).toEqual(headings);
});

test('a page with a title of its own keeps it, and so does one without a heading', () => {
  const pages = [view('A'), view('B'), view('C'), view('D', 'Prices'), htmlDocument('App', '<p>Bare</p>')];
  expect(titlesOf(pages)).toEqual(['A', 'B', 'C', 'Prices', 'App']);
});

test('two pages may share a title on a site that has others, and any number if they share their heading', () => {
  expect(titlesOf([view('A', 'FAQ'), view('B', 'FAQ'), view('C', 'Prices')])).toEqual(['FAQ', 'FAQ', 'Prices']);
  expect(titlesOf(['1', '2', '3'].map((n) => view('Posts', 'Blog', n)))).toEqual(['Blog', 'Blog', 'Blog']);
});

test('a title that only some pages fall back on stays theirs', () => {
  const titles = ['Site', 'Site', 'Site', 'One', 'Two', 'Three'];
  expect(titlesOf(titles.map((title, n) => view(`View ${n}`, title)))).toEqual(titles);
});

test('a lone page takes its heading only if the 404 probe shows another view under its title', () => {
  expect(titlesOf([view('A')])).toEqual(['App']);
  expect(titlesOf([view('A')], probe('App\nNot found'))).toEqual(['A']);
  expect(titlesOf([view('A')], probe('App\nMenu\nA\nOn A.'))).toEqual(['App']);
  expect(titlesOf([view('A')], probe('Error\nNot found'))).toEqual(['App']);
});

test('a heading that the site repeats around the content is not the main one', () => {
  const pages = ['A', 'B', 'C'].map((name) => htmlDocument('App', `<h1>Acme</h1><h2>${name}</h2><p>On ${name}.</p>`));
  expect(titlesOf(pages)).toEqual(['A', 'B', 'C']);
});

test('a crawl that is cut short changes no title', async () => {
  const home = view('Home', 'App', linksTo(['/a', '/b']));
  const { crawl } = await subject({ '/': home, '/a': view('A'), '/b': view('B'), '*': view('Not found') });
  await crawl();
  for (const maxPages of [1, 2])
    expect((await crawl({ maxPages })).targets).toMatchObject([{ changed: [], unchanged: maxPages }]);
});
