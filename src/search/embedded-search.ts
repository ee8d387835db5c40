import type { IndexOverview, SearchQuery, SearchResult } from '../model/search.ts';
import { NoCrawlError } from '../store/choose-sites.ts';
import { type TextReader, textReader } from '../store/full-text.ts';
import { hasPublishedStore, openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';
import { hitOf } from './hit.ts';
import { overviewOf } from './overview.ts';
import { isKnown, rank } from './ranking.ts';
import { reinterpret, rewordingsOf } from './rewordings.ts';
import { termsOf } from './terms.ts';

export const EMBEDDED = 'the embedded index';

export function searchEmbedded(dataDir: string, query: SearchQuery): SearchResult {
  return reading(dataDir, (store) => {
    const index = textReader(store.db);
    const asTyped = find(store, index, query);
    if (asTyped.total > 0) return asTyped;
    for (const text of rewordingsOf(query.text, index)) {
      const result = find(store, index, { ...query, text });
      if (result.total > 0) return { ...result, corrections: [text] };
    }
    return asTyped;
  });
}

export function describeEmbedded(dataDir: string): IndexOverview {
  const rows = reading(dataDir, (store) => store.filterValues());
  return overviewOf(EMBEDDED, rows.length === 0, (name) => rows.map((row) => row[name] ?? ''));
}

function find(store: PublishedStore, index: TextReader, query: SearchQuery): SearchResult {
  const { text, limit, page = 1 } = query;
  const typed = termsOf(text);
  if (typed.length === 0) return { source: EMBEDDED, hits: [], total: 0, corrections: [] };

  const meant = typed.map((term) => (isKnown(index, term) ? [term] : reinterpret(term, index)));
  const terms = meant.flat();
  const { pages, total } = rank(index, terms, query, page * limit, store.size());
  const hits = pages
    .slice((page - 1) * limit, page * limit)
    .flatMap((number) => store.numbered(number) ?? [])
    .map((document) => hitOf(document, terms));
  const corrections = meant.flatMap((group) => {
    const spellings = group.flatMap((term) => (typed.includes(term) ? [] : term.spellings));
    return group.length > 1 ? spellings.join(' ') : spellings;
  });
  return { source: EMBEDDED, hits, total, corrections: total > 0 ? corrections : [] };
}

/** Opens the store for each query, so that a server follows a data directory that is created or replaced. */
function reading<Result>(dataDir: string, read: (store: PublishedStore) => Result): Result {
  if (!hasPublishedStore(dataDir)) throw new NoCrawlError(dataDir);
  let store: PublishedStore | undefined;
  try {
    store = openPublishedStore(dataDir);
    // One snapshot for all statements, though a crawl may publish meanwhile.
    store.db.exec('BEGIN');
    const result = read(store);
    store.db.exec('COMMIT');
    return result;
  } catch (error) {
    throw asStoreError(error, dataDir);
  } finally {
    store?.close();
  }
}
