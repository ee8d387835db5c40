import type { HitEdition, IndexOverview, SearchQuery, SearchResult } from '../model/search.ts';
import { foldEditions, listEditions } from '../query/fold.ts';
import { hitsOf } from '../query/hit.ts';
import { queryOf, weigh, withSynonyms } from '../query/query.ts';
import type { FoundPage } from '../query/rank.ts';
import { Shortlist } from '../query/results.ts';
import { termsOf } from '../query/terms.ts';
import { NoCrawlError } from '../store/choose-sites.ts';
import { type TextReader, textReader } from '../store/full-text.ts';
import { hasPublishedStore, openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';
import { COMMON, countPages, findCandidates, isKnown } from './candidates.ts';
import { overviewOf } from './overview.ts';
import { reinterpret, rewordingsOf } from './rewordings.ts';

/** So many candidates are read and scored. A large index needs its time to find them. */
const WINDOW = { small: 40, large: 20 };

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

export function embeddedSiteAt(dataDir: string, origin: string): string | undefined {
  return hasPublishedStore(dataDir) ? reading(dataDir, (store) => store.siteAt(origin)) : undefined;
}

function find(store: PublishedStore, index: TextReader, request: SearchQuery): SearchResult {
  const { text, publicOnly } = request;
  const typed = withSynonyms(termsOf(text), store.hints.synonyms(request.site));
  if (typed.length === 0) return { source: EMBEDDED, hits: [], total: 0, corrections: [] };

  const { functionWords } = queryOf(text, typed);
  const meant = typed.map((term) =>
    functionWords.some(({ spellings }) => spellings === term.spellings) || isKnown(index, term)
      ? [term]
      : reinterpret(term, index),
  );
  const size = store.size(COMMON);
  const window = size < COMMON ? WINDOW.small : WINDOW.large;
  const unweighed = queryOf(text, meant.flat());
  const counts = unweighed.keywords.map((term, _, all) => (all.length > 1 ? countPages(index, term) : 1));
  const query = weigh(unweighed, counts, size);

  const visible = (numbers: number[]): number[] => {
    const allowed = publicOnly ? store.hints.publicAmong(numbers) : undefined;
    return allowed ? numbers.filter((number) => allowed.has(number)) : numbers;
  };
  const numbers = visible(findCandidates(index, query, request, window, size));
  const candidates = foldEditions(store.hints.list(numbers), request.preferLang);
  const results = new Shortlist(candidates, window, request).results(({ number }) => readPage(store, number), query);

  function editionsOf(group: string): HitEdition[] {
    const editions = store.hints.editionsOf(group);
    const shown = visible(editions.map(({ number }) => number));
    return listEditions(editions.filter(({ number }) => shown.includes(number)));
  }
  const corrections = meant.flatMap((group) => {
    const spellings = group.flatMap((term) => (typed.includes(term) ? [] : term.spellings));
    return group.length > 1 ? spellings.join(' ') : spellings;
  });
  const { total } = results;
  // The spellings come from all of the index, so they could give away a word of a page that may not be shown.
  const mayCorrect = total > 0 && !publicOnly;
  return {
    source: EMBEDDED,
    hits: hitsOf(results, query, editionsOf),
    total,
    corrections: mayCorrect ? corrections : [],
  };
}

function readPage(store: PublishedStore, number: number): FoundPage | undefined {
  const document = store.numbered(number);
  return document && { ...document, hints: store.hints.get(document.id) };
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
