import { closest } from 'fastest-levenshtein';
import type { Query } from '../query.ts';
import type { FoundPage } from '../rank.ts';
import { findTerms, termsOf } from '../terms.ts';
import { asText, type MeiliRecord, type MeiliSearch } from './asker.ts';

/** The highlight tag on both sides of a match. Unicode sets it aside for such use, so no text holds it. */
const MARK = '\ufdd0';

/** What makes a search mark its matches. Meilisearch then reads each page whole, which takes far longer than the search. */
export function marking(attributesToHighlight: string[]): Partial<MeiliSearch> {
  return { attributesToHighlight, highlightPreTag: MARK, highlightPostTag: MARK };
}

/** Whether the keywords as typed explain the hits: each page holds one of them, and each is on some page. */
export function areExplained(pages: FoundPage[], { keywords, isSentence }: Query): boolean {
  const matches = pages.map(({ title, description, content, secondary, hints }) =>
    findTerms([title, description, content, secondary, ...(hints.linkTexts ?? [])].join('\n'), keywords),
  );
  const seen = new Set(matches.flat().map(({ term }) => term));
  return (
    pages.length === 0 || ((isSentence || seen.size === keywords.length) && matches.every(({ length }) => length > 0))
  );
}

/** Meilisearch also matches typos, synonyms and parts of words. Each joins the keyword that it is most like. */
export function withSpellings(query: Query, marked: MeiliRecord[]): Query {
  const typed = query.keywords.flatMap(({ spellings }) => spellings);
  const texts = marked
    .flatMap(({ _formatted = {} }) => Object.values(_formatted).map(asText))
    .flatMap((text) => text.split(MARK).filter((_, position) => position % 2 === 1));
  const words = new Set([...new Set(texts)].flatMap(termsOf).flatMap(({ spellings }) => spellings));
  const further = [...words].filter((word) => !typed.some((start) => word.startsWith(start)));
  const keywords = query.keywords.map((keyword) => ({
    ...keyword,
    spellings: [...keyword.spellings, ...further.filter((word) => keyword.spellings.includes(closest(word, typed)))],
  }));
  return { ...query, keywords };
}
