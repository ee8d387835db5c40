import type { SnapshotElement } from '../../model/snapshot.ts';
import { readLinks } from '../links.ts';
import { type Metadata, readMetadata } from '../metadata.ts';
import { parseHtml } from './parse-html.ts';

/** What a page's HTML holds before any script runs, shown or not. */
export interface ServedContent {
  metadata: Metadata;
  texts: string[];
  links: string[];
}

export function readServedContent(html: string, url: string): ServedContent | undefined {
  const snapshot = parseHtml(html, url);
  if (!snapshot) return undefined;
  const { root } = snapshot;
  return { metadata: readMetadata(root), texts: textsOf(root), links: readLinks(snapshot).map((link) => link.url) };
}

/** Each text of the page's body, without its white space, which hydration may lay out anew. */
export function textsOf({ tag, children }: SnapshotElement, texts: string[] = []): string[] {
  if (tag === 'head' || tag === 'title') return texts;
  for (const child of children) {
    if (typeof child !== 'string') textsOf(child, texts);
    else if (child.trim() !== '') texts.push(withoutSpace(child));
  }
  return texts;
}

export function withoutSpace(text: string): string {
  return text.replace(/\s+/g, '');
}
