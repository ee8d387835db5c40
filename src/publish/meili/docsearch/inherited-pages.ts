import { isCrawlState } from '../../../model/crawl-state.ts';
import { sha256 } from '../../../runtime/sha256.ts';
import type { IndexedPage } from '../../plan/plan.ts';
import { shinglesOf, sketchOf } from '../../plan/sketch.ts';
import type { PageNamer } from '../../target.ts';

export const INHERITED_FIELDS = [
  'objectID',
  'indexedBy',
  'url',
  'url_without_anchor',
  'hierarchy_lvl0',
  'content',
  'crawlState',
];

export interface ScraperRecord {
  objectID: string | number;
  url: string;
  url_without_anchor?: string;
  content?: string | null;
  /** On one record of a page whose reading was held. */
  crawlState?: unknown;
}

/** Whether docs-scraper wrote it. */
export function isInherited(record: object): record is ScraperRecord {
  const hasUrl = 'url' in record && typeof record.url === 'string';
  return hasUrl && 'objectID' in record && 'hierarchy_lvl0' in record && !('indexedBy' in record);
}

/**
 * docs-scraper's records as the pages that they came from, so that the plan and its guards cover them like our own.
 * No reading has their hash: a page that is read well is written, and only then do its old records go.
 */
export function inheritedPages(records: ScraperRecord[], namePage: PageNamer): IndexedPage[] {
  const pages = new Map<string, { name: Pick<IndexedPage, 'id' | 'site' | 'url'>; records: ScraperRecord[] }>();
  for (const record of records) {
    const name = namePage(record.url_without_anchor ?? record.url);
    if (!name) continue;
    const page = pages.get(name.id) ?? { name, records: [] };
    page.records.push(record);
    pages.set(name.id, page);
  }

  return Array.from(pages.values(), ({ name, records: own }) => {
    const text = [...new Set(own.flatMap(({ content }) => content ?? []))].sort().join('\n');
    return {
      ...name,
      hash: '',
      textHash: sha256(text || name.url),
      textLength: text.length,
      recordIds: own.map(({ objectID }) => String(objectID)),
      state: own.map(({ crawlState }) => crawlState).find(isCrawlState) ?? { sketch: sketchOf(shinglesOf(text)) },
    };
  });
}
