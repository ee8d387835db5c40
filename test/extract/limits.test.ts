import { expect, test } from 'vitest';
import { readLinks } from '../../src/extract/links.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { textOf } from '../../src/extract/tree.ts';
import { LIMITS } from '../../src/model/limits.ts';
import { htmlDocument } from '../support/pages.ts';

const parse = (body: string) => parseHtml(htmlDocument('Page', body), 'http://site.test/');

test.for([
  ['texts', '<p>word</p>', 2],
  ['texts with faulty tags', '<P>word', 2],
  ['comments', '<!---->', 1],
  ['comments with faulty tags', '<!>', 1],
  ['elements that no start tag stands for', '</p>', 1],
] as const)('%s count as nodes', ([, markup, nodes]) => {
  expect(parse(markup.repeat(LIMITS.domNodes / nodes)) === undefined).toBe(true);
});

test('tags in a script do not count as nodes', () => {
  expect(parse(`<script>'${'<br>'.repeat(LIMITS.domNodes + 1)}'</script>`)).toBeDefined();
});

test('an element past the depth limit keeps its text, however many children it has', () => {
  const snapshot = parse(`${'<div>'.repeat(LIMITS.domDepth + 1)}${'<br>'.repeat(200_000)}At the bottom`);
  expect(textOf(snapshot!.root)).toContain('At the bottom');
});

test('the list of links ends one followed link past the limit, and later marks on those still count', () => {
  const links = Array.from({ length: LIMITS.linksPerPage + 10 }, (_, index) => `<a href="/${index}"></a>`).join('');
  const found = readLinks(parse(`<a href="/ad" rel="nofollow"></a>${links}<a href="/0" data-confirm="Sure?"></a>`)!);
  expect(found.filter(({ nofollow }) => !nofollow).length).toBe(LIMITS.linksPerPage + 1);
  expect(found[1]).toMatchObject({ url: 'http://site.test/0', isAction: true });
});
