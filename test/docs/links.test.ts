import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { nodesOf, PAGES, ROOT, withDescendants } from './manual.ts';

function linksOf(page: string): string[] {
  const urls = nodesOf(page).flatMap((node) => (node.type === 'link' || node.type === 'image' ? node.url : []));
  return urls.filter((url) => !/^\w+:/.test(url));
}

/** As GitHub makes them. */
function anchorsOf(page: string): string[] {
  const headings = nodesOf(page).filter(({ type }) => type === 'heading');
  const texts = headings.map((heading) => withDescendants(heading).map((node) => ('value' in node ? node.value : '')));
  return texts.map((parts) =>
    parts
      .join('')
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test.for(PAGES)('every link of %s leads somewhere', (page) => {
  const dead = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !existsSync(ROOT + target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(dead).toEqual([]);
});

test('the README lists every page', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.filter((page) => page !== 'README.md')));
});
