import type { Meili } from '../support/meili.ts';

export interface StoredRecord {
  objectID: string;
  url: string;
  type: string;
  content: string | null;
  [field: string]: unknown;
}

export function recordsIn(meili: Meili, index = 'docs'): Promise<StoredRecord[]> {
  return meili.documents<StoredRecord>(index);
}

/** The address of each record with text, without the origin, and that text. */
export async function textsIn(meili: Meili): Promise<string[]> {
  const records = await recordsIn(meili);
  return records
    .flatMap(({ url, content }) => (content ? `${url.replace(/^http:\/\/[^/]+/, '')} ${content}` : []))
    .sort();
}

/** Fills the index as docs-scraper does: its primary key is inferred, and no record says who wrote it. */
export async function fillAsScraper(meili: Meili, texts: Record<string, string>): Promise<void> {
  const records = Object.entries(texts).map(([url, content], position) => ({
    objectID: `old${position}`,
    hierarchy_lvl0: 'Docs',
    hierarchy_lvl1: null,
    type: 'content',
    content,
    url,
    url_without_anchor: url.replace(/#.*/, ''),
    position,
  }));
  await meili.call('PATCH', '/indexes/docs/settings', {
    searchableAttributes: ['hierarchy_lvl0', 'hierarchy_lvl1', 'content'],
    distinctAttribute: 'url',
  });
  await meili.call('POST', '/indexes/docs/documents', records);
}
