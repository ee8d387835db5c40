import fc from 'fast-check';
import { type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import { expect, test } from 'vitest';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { CHILDLESS, OMITTED, type SnapshotNode } from '../../src/model/snapshot.ts';

const TAGS = `a b em span p p div div ul li li dl dt dd h1 h2 pre table tbody tr td caption button form svg g title text
  section textarea script noscript br img hr x-y select option template label details summary head body video object frameset math`.split(
  /\s+/,
);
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
  '<b>',
  '</b>',
  '</a>',
  '<div>',
  '<table>',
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

const URL = 'http://localhost/a/b';

/** Tags, the names of attributes, and texts. Brackets show where one text ends and the next starts. */
function outline(node: SnapshotNode): string {
  if (typeof node === 'string') return `[${node}]`;
  return `<${[node.tag, ...Object.keys(node.attrs)].join(' ')}>${node.children.map(outline).join('')}</>`;
}

function standardOutline(node: Html.Node): string {
  if ('value' in node) return `[${node.value}]`;
  if (!('tagName' in node) || OMITTED.has(node.tagName)) return '';
  const inner = CHILDLESS.has(node.tagName) ? '' : node.childNodes.map(standardOutline).join('').replaceAll('][', '');
  return `<${[node.tagName, ...node.attrs.map(({ name }) => name)].join(' ')}>${inner}</>`;
}

test("the snapshot is parse5's own tree, less what a snapshot omits", () => {
  fc.assert(
    fc.property(fc.constantFrom('', '<!doctype html><!-- a --><title>A &amp; B</title>'), nodes, (start, body) => {
      const standard = parse(start + body).childNodes.map(standardOutline);
      expect(outline(parseHtml(start + body, URL)!.root)).toBe(standard.join(''));
    }),
    { seed: 5, numRuns: 10_000 },
  );
});

test.for([
  ['<b>1<p>2<i>3</i>2</b>4', '<b>[1]</><p><b>[2]<i>[3]</>[2]</>[4]</>'],
  ['a<table>b<tr><td>c</table>', '[ab]<table><tbody><tr><td>[c]</></></></>'],
  ['<a>1<a>2', '<a>[1]</><a>[2]</>'],
  ['<li>1<li>2', '<li>[1]</><li>[2]</>'],
  ['<x-y>light<template shadowrootmode="open"><p>1</p>2</template></x-y>', '<x-y><p>[1]</>[2light]</>'],
])('%s is built as a browser builds it', ([html = '', body]) => {
  expect(outline(parseHtml(html, URL)!.root)).toBe(`<html><head></><body>${body}</></>`);
});

test('a snapshot is plain data, with the first of two values and with absolute links', () => {
  const { root } = parseHtml('<a href="c?d&copy=1" id=1 id=2>', URL)!;
  expect(JSON.parse(JSON.stringify(root.children[1])).children).toEqual([
    { tag: 'a', attrs: { href: 'http://localhost/a/c?d&copy=1', id: '1' }, children: [], marks: 0 },
  ]);
});
