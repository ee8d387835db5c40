import { UNSPACED } from '../store/text.ts';

/** Start and end, in UTF-16 code units. */
export type Span = [number, number];

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const ACCENTED_LATIN = /[\u00c0-\u024f\u1e00-\u1eff]/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const SPACED_LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;
/** As in Meilisearch. */
const MOST_WORDS = 10;

/** A query's letters and digits. All else is dropped, so no query can be taken for an engine's syntax. */
export function wordsOf(query: string): string[] {
  return (query.normalize('NFKC').match(WORD) ?? []).slice(0, MOST_WORDS);
}

/** The words of a text that start with one of `words`, whatever their case and accents. */
export function findWords(text: string, words: string[]): Span[] {
  const patterns = words.map((word) =>
    STARTS_UNSPACED.test(word) ? word : `(?<!${SPACED_LETTER})${withoutAccents(word)}(?:${SPACED_LETTER})*`,
  );
  const matches = withoutAccents(text).matchAll(new RegExp(patterns.join('|'), 'giu'));
  return Array.from(matches, ({ index, 0: match }) => [index, index + match.length]);
}

/** Keeps every offset. */
function withoutAccents(text: string): string {
  return text.replace(ACCENTED_LATIN, (letter) => letter.normalize('NFD').charAt(0));
}
