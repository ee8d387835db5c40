import type { PageDocument } from '../model/document.ts';
import { FIELD_NAME } from '../model/field-name.ts';
import { cleanText } from '../model/text.ts';

/** A document as it leaves the program: each facet is a further field of its own. */
export type FlatDocument = Omit<PageDocument, 'facets'>;

/** What a Meilisearch record adds to a flat document. A long page takes several records. */
export interface RecordMarks {
  indexedBy: typeof INDEXED_BY;
  /** Counted from 0. */
  part: number;
  parts: number;
  /** Of the whole page. */
  textLength: number;
}

export const INDEXED_BY = 'render-crawl';

type SearchField = 'identifiers' | 'segmented' | 'hints' | 'distinctKey' | 'isPublic';

const OWN_FIELDS: Record<keyof FlatDocument | keyof RecordMarks | SearchField | 'crawlState', true> = {
  id: true,
  site: true,
  url: true,
  title: true,
  description: true,
  lang: true,
  headings: true,
  content: true,
  sections: true,
  secondary: true,
  hash: true,
  textHash: true,
  indexedBy: true,
  part: true,
  parts: true,
  textLength: true,
  identifiers: true,
  segmented: true,
  hints: true,
  distinctKey: true,
  isPublic: true,
  crawlState: true,
};

const FACETS_PER_PAGE = 16;

export function flatDocument(document: PageDocument): FlatDocument {
  return {
    id: document.id,
    site: document.site,
    url: document.url,
    title: cleanText(document.title),
    description: cleanText(document.description),
    lang: cleanText(document.lang),
    headings: document.headings.map(cleanText),
    content: cleanText(document.content),
    sections: document.sections.map((section) => ({
      ...section,
      heading: cleanText(section.heading),
      anchor: cleanText(section.anchor),
    })),
    ...(document.secondary !== undefined && { secondary: cleanText(document.secondary) }),
    hash: document.hash,
    textHash: document.textHash,
    ...facetFields(document),
  };
}

/** The facets that may stand beside a document's own fields. */
export function facetFields({ facets }: PageDocument): Record<string, string> {
  const usable = Object.entries(facets).filter(([name]) => FIELD_NAME.test(name) && !Object.hasOwn(OWN_FIELDS, name));
  return Object.fromEntries(usable.slice(0, FACETS_PER_PAGE).map(([name, value]) => [name, cleanText(value)]));
}
