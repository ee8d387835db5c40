import { MAX_COUNTED } from '../model/search.ts';
import type { Synonyms } from '../model/search-hints.ts';
import { functionWordsIn } from './function-words.ts';
import { type Match, type Term, termsOf } from './terms.ts';

/** A query as the ranking sees it. */
export interface Query {
  /** As it was typed. */
  text: string;
  /** The words that say what is wanted. Their weights add up to 1, and a rare word has the most. */
  keywords: Keyword[];
  /** Those that only make it a question. */
  functionWords: Term[];
  /** It is put in the visitor's own words, so a page may lack some of them. */
  isSentence: boolean;
  /** Its words that are made of several, such as `bit_or`, in lower case. */
  identifiers: string[];
}

export interface Keyword extends Term {
  weight: number;
}

const IDENTIFIER = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+(?:(?:[_.]+|::|-)[\p{L}\p{N}]+)+/gu;
const MIN_SENTENCE_WORDS = 4;
/** So that a word which is on every page still counts for something. */
const BASE_RARITY = 1;

/** All keywords weigh the same until `weigh` has been told how common they are. */
export function queryOf(text: string, terms: Term[]): Query {
  const identifiers = text.toLowerCase().match(IDENTIFIER) ?? [];
  const parts = new Set(identifiers.flatMap(termsOf).map(wordOf));
  const words = [...identifiers, ...terms.map(wordOf).filter((word) => !parts.has(word))];
  const optional = functionWordsIn(words);
  const keywords = terms.filter((term) => !optional.has(wordOf(term)));
  return {
    text,
    keywords: keywords.map((term) => ({ ...term, weight: 1 / keywords.length })),
    functionWords: terms.filter((term) => optional.has(wordOf(term))).map((term) => ({ ...term, isPrefix: false })),
    isSentence: optional.size > 0 || words.length >= MIN_SENTENCE_WORDS,
    identifiers,
  };
}

/** `counts` are the pages that hold each keyword, of `size` in all. None needs to be counted past `MAX_COUNTED`. */
export function weigh(query: Query, counts: number[], size: number): Query {
  const rarityOf = (count = 0): number =>
    BASE_RARITY + (count === 0 ? 0 : Math.max(0, Math.log(Math.min(size, MAX_COUNTED) / count)));
  const total = query.keywords.reduce((sum, _, at) => sum + rarityOf(counts[at]), 0);
  return { ...query, keywords: query.keywords.map((term, at) => ({ ...term, weight: rarityOf(counts[at]) / total })) };
}

/** Each run of terms that has synonyms becomes one term, with those as further spellings. */
export function withSynonyms(terms: Term[], synonyms: Synonyms): Term[] {
  const sets = synonyms.map((phrases) => phrases.map((phrase) => termsOf(phrase).map(wordOf).join(' ')));
  const result: Term[] = [];
  for (let start = 0, end = terms.length; start < terms.length; end -= 1) {
    const typed = terms.slice(start, end).map(wordOf).join(' ');
    const alike = sets.filter((set) => set.includes(typed)).flat();
    if (alike.length === 0 && end > start + 1) continue;
    result.push(
      ...(alike.length > 0
        ? [{ spellings: [...new Set([typed, ...alike])], isPrefix: false }]
        : terms.slice(start, end)),
    );
    [start, end] = [end, terms.length + 1];
  }
  return result;
}

export function wordOf({ spellings: [word = ''] }: Term): string {
  return word;
}

/** The share of the query that these matches cover. A keyword counts once, however often it matches. */
export function weightOf({ keywords }: Query, matches: Match[]): number {
  return [...new Set(matches.map(({ term }) => term))].reduce((sum, at) => sum + (keywords[at]?.weight ?? 0), 0);
}
