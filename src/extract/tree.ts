import { Mark, type SnapshotElement, type SnapshotNode } from '../model/snapshot.ts';

export const UNSEEN_CHARACTERS: RegExp = /[\u00ad\u200b\u2060\ufeff]/g;
/** Any white space but a single space, and control characters. */
const UNTIDY_SPACE = /[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu;

/** Text as one line. Soft hyphens and the like go, since they would split a word for a search engine. */
export function tidy(text: string): string {
  return text.replace(UNSEEN_CHARACTERS, '').replace(UNTIDY_SPACE, ' ').trim().toWellFormed();
}

/** All text below a node, hidden or not. */
export function textOf(node: SnapshotNode): string {
  if (typeof node === 'string') return node;
  let text = '';
  for (const child of node.children) text += textOf(child);
  return text;
}

export function elementsOf(element: SnapshotElement): SnapshotElement[] {
  return element.children.filter((child) => typeof child !== 'string');
}

/** The element itself or the first below it that passes the test. */
export function find(
  element: SnapshotElement,
  test: (element: SnapshotElement) => boolean,
): SnapshotElement | undefined {
  if (test(element)) return element;
  for (const child of element.children) {
    const found = typeof child === 'string' ? undefined : find(child, test);
    if (found) return found;
  }
  return undefined;
}

export function isUnseen(element: SnapshotElement): boolean {
  return (element.marks & (Mark.hidden | Mark.invisible)) !== 0;
}

export function isFrame({ tag }: SnapshotElement): boolean {
  return tag === 'iframe' || tag === 'frame';
}

export function isCode({ tag }: SnapshotElement): boolean {
  return tag === 'pre' || tag === 'code';
}

export function isHeadingTag(tag: string): boolean {
  return tag.length === 2 && /h[1-6]/.test(tag);
}

export function isMain({ tag, attrs }: SnapshotElement): boolean {
  return attrs.role === 'main' || (tag === 'main' && attrs.role === undefined);
}

export function hasToken(list: string | undefined, token: string): boolean {
  return list !== undefined && list.toLowerCase().split(/\s+/).includes(token);
}
