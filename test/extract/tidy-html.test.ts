import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAnyHtml } from '../../src/extract/raw/any-html.ts';
import { toSnapshot } from '../../src/extract/raw/parse-html.ts';
import { parseTidyHtml, type RawElement } from '../../src/extract/raw/tidy-html.ts';

const TAGS = `a b em span p p div div ul li li dl dt dd h1 h2 pre table tbody tr td caption button form svg g title text
  section textarea script noscript br img hr x-y select option template label details summary head body`.split(/\s+/);
const TEXTS = [
  'word',
  ' ',
  '\n',
  '\r\nline',
  'a &amp; b',
  '&copy',
  '&#x41;',
  '&#10;',
  '1 < 2',
  '<!-- note -->',
  '</p>',
  '<p>',
  '<br/>',
];
const ATTRIBUTES = [
  '',
  '',
  ' class="a b"',
  " id='x'",
  ' hidden',
  ' href=/a?b=1&copy=2',
  ' HREF="#top"',
  ' a="1" a="2"',
  ' t="<b>"',
  ' /',
];

const { nodes } = fc.letrec<{ nodes: string; node: string }>((tie) => ({
  nodes: fc.array(tie('node'), { maxLength: 3 }).map((parts) => parts.join('')),
  node: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...TEXTS),
    fc
      .tuple(fc.constantFrom(...TAGS), fc.constantFrom(...ATTRIBUTES), tie('nodes'))
      .map(([tag, attributes, inner]) => `<${tag}${attributes}>${inner}</${tag}>`),
    tie('nodes').map((inner) => `<table><tr><td>${inner}</td></tr></table>`),
    tie('nodes').map((inner) => `<ul><li>${inner}</li></ul>`),
  ),
}));

const documentOf = (body: string) =>
  `<!doctype html><html lang="en"><head><title>A &amp; B</title></head><body>${body}</body></html>`;
const snapshotOf = (root: RawElement) => toSnapshot(root, 'http://localhost/a/b');

test('the direct parser either gives up or builds the tree that the standard does', () => {
  let parsed = 0;
  fc.assert(
    fc.property(nodes, (body) => {
      const tidy = parseTidyHtml(documentOf(body), 512);
      if (!tidy) return;
      parsed += 1;
      expect(snapshotOf(tidy)).toEqual(snapshotOf(parseAnyHtml(documentOf(body), 512)));
    }),
    { seed: 5, numRuns: 20_000 },
  );
  expect(parsed).toBeGreaterThan(5000);
});

test.each(['<b><i>x</b></i>', '<table>text</table>', '<a><a></a></a>', '<li><li></li></li>', '<div>'])(
  'it gives up on %s',
  (body) => {
    expect(parseTidyHtml(documentOf(body), 512)).toBeUndefined();
  },
);
