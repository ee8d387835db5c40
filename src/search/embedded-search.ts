import { RenderCrawlError } from '../model/errors.ts';
import type { SearchHit, SearchQuery, SearchResult } from '../model/search.ts';
import { hasPublishedStore, openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';
import { indexableText } from '../store/text.ts';
import { hitOf } from './hit.ts';
import { findWords, wordsOf } from './words.ts';

/** BM25 alone lets a word that is repeated in a short text outrank a title, so the fields are asked in turn. */
const TIERS = ['title', 'title headings', 'title headings description content'];

export function searchEmbedded(dataDir: string, query: SearchQuery): SearchResult {
  if (!hasPublishedStore(dataDir)) {
    throw new RenderCrawlError(
      'usage',
      `No crawl is stored in ${dataDir}. Run "render-crawl <url>" first, or give --data-dir.`,
    );
  }
  let store: PublishedStore | undefined;
  try {
    store = openPublishedStore(dataDir);
    return { source: 'the embedded index', hits: findHits(store, query) };
  } catch (error) {
    throw asStoreError(error, dataDir);
  } finally {
    store?.close();
  }
}

function findHits(store: PublishedStore, { text, site, limit }: SearchQuery): SearchHit[] {
  const words = wordsOf(text);
  if (words.length === 0) return [];
  const expression = words.map(wordExpression).join(' AND ');
  const ids = new Set<string>();
  for (const fields of TIERS) {
    if (ids.size >= limit) break;
    for (const id of store.matching(`{${fields}}: (${expression})`, { site, limit })) ids.add(id);
  }
  return [...ids]
    .slice(0, limit)
    .flatMap((id) => store.document(id) ?? [])
    .map((page) => hitOf(page, findWords(page.content, words)));
}

/** A whole word matches both phrases, and so scores above a word that only starts with it. */
function wordExpression(word: string): string {
  const phrase = `"${indexableText(word)}"`;
  return `(${phrase} OR ${phrase}*)`;
}
