import { Mark, type SnapshotElement, type SnapshotNode } from '../model/snapshot.ts';
import { isPermalink } from './boilerplate.ts';
import { tidy } from './tree.ts';

/** The text of an element that a selector matched, as one line. For a `meta` tag that is its content. */
export function selectedText(element: SnapshotElement): string {
  return tidy(element.tag === 'meta' ? (element.attrs.content ?? '') : element.children.map(wordsOf).join(''));
}

function wordsOf(node: SnapshotNode): string {
  if (typeof node === 'string') return node;
  if (node.tag === 'a' && isPermalink(node)) return '';
  const text = node.children.map(wordsOf).join('');
  return node.marks & Mark.box || node.tag === 'br' ? ` ${text} ` : text;
}
