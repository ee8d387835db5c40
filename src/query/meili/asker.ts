import type { SearchParams } from 'meilisearch';
import { quoteForFilter } from '../../model/meili-filter.ts';
import { FILTERS, type SearchQuery } from '../../model/search.ts';
import { cleanText, segmentSoutheastAsian } from '../../model/text.ts';

/** A shared index may hold documents of any shape. */
export type MeiliRecord = Record<string, unknown> & { _formatted?: Record<string, unknown> };

export interface MeiliAnswer {
  hits: MeiliRecord[];
  totalHits: number;
}

export type MeiliSearch = Omit<SearchParams, 'filter'> & { q: string; hitsPerPage: number; filter?: string[] };

/** Sends searches to one index, all in one request. It rejects with an error whose `fault` has Meilisearch's `code`. */
export type Asker = (searches: MeiliSearch[]) => Promise<MeiliAnswer[]>;

/** Adds the request's filters to each search. */
export function narrowed(ask: Asker, request: SearchQuery): Asker {
  const filters = FILTERS.flatMap((name) => (request[name] ? `${name} = ${quoteForFilter(request[name])}` : []));
  if (request.publicOnly) filters.push('isPublic = true');
  return async (searches) =>
    searches.length === 0
      ? []
      : ask(
          searches.map(({ q, filter = [], ...rest }) => ({
            ...rest,
            q: plainQuery(q),
            filter: [...filters, ...filter],
          })),
        );
}

export function oneOf(field: string, values: string[]): string {
  return `${field} IN [${values.map(quoteForFilter).join(', ')}]`;
}

/** Whether the index lacks a setting that the search needs. A search-only key cannot ask beforehand. */
export function lacksSetting(error: unknown): boolean {
  const code = (error as { fault?: { code?: string } } | undefined)?.fault?.code;
  return code === 'invalid_search_filter' || code === 'invalid_search_attributes_to_search_on';
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Newer servers take `-word` to mean "without this word", which would hide the page about a command's flag. */
function plainQuery(text: string): string {
  return segmentSoutheastAsian(cleanText(text)).replace(/(?<=^|\s)-+/g, '');
}
