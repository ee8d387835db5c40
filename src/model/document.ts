import type { Scraped } from './docsearch.ts';
import { withoutFragment } from './url-parts.ts';

/** One page as it is published. */
export interface PageDocument {
  /** The SHA-256 of the URL's key, in hex. */
  id: string;
  site: string;
  url: string;
  title: string;
  description: string;
  lang: string;
  headings: string[];
  /** One block of text a line. */
  content: string;
  sections: Section[];
  /** Comments, teasers and the like, one block a line. Search ranks it last. Absent if the page has none. */
  secondary?: string;
  /** From `<meta name="docsearch:NAME">` tags. Targets store each as a filterable field of its own. */
  facets: Record<string, string>;
  /** Covers every other field, but for past times such as "2 minutes ago". */
  hash: string;
  /** Covers the title and the text as they were read, less those times, so two pages that read alike share it. */
  textHash: string;
}

/** A document on its way to the targets. The embedded index keeps no `scraped`, but `hash` covers it. */
export interface ComposedDocument extends PageDocument {
  scraped?: Scraped;
}

export interface Section {
  heading: string;
  level: number;
  /** What follows `#` in a link to the section; empty if the page offers none. */
  anchor: string;
  /** Where the heading starts in `content`, in UTF-16 code units. */
  offset: number;
}

/** The address of a section. Under a hash route, an anchor is the whole fragment, route and all. */
export function sectionUrl(url: string, anchor: string): string {
  return anchor === '' ? url : `${withoutFragment(url)}#${fragmentOf(anchor)}`;
}

/** An anchor as it may stand in a URL. */
export function fragmentOf(anchor: string): string {
  return anchor.toWellFormed().replace(/[\s\p{Cc}"<>`]/gu, encodeURIComponent);
}

/** What a plan needs to know of a document. */
export interface DocumentSummary extends Pick<PageDocument, 'id' | 'site' | 'url' | 'hash' | 'textHash'> {
  /** The length of `content` and `secondary` together. */
  textLength: number;
}

/** It stays the same when a block moves from one field to the other. */
export function textLengthOf({ content, secondary }: Pick<PageDocument, 'content' | 'secondary'>): number {
  return content.length + (secondary === undefined ? 0 : '\n'.length + secondary.length);
}
