import type { Span } from '../model/search.ts';
import { ACCENTS, foldText, UNSPACED } from '../model/text.ts';

/** One word of a query. */
export interface Term {
  /** Folded: the word as typed, or what may have been meant by it. Any one will do. */
  spellings: string[];
  /** It also matches longer words that start so. */
  isPrefix: boolean;
}

export interface Match {
  span: Span;
  /** The position of the term in the query. */
  term: number;
  /** Of the spelling that matched. The span is longer where that only starts the word. */
  length: number;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}]$`, 'u');
const SPACED_LETTER = new RegExp(String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`, 'uy');
const FOLDABLE = /[\u00c0-\u052f\u0622-\u0626\u1e00-\u1fff\uff10-\uff9d]/g;
const LOOSE_ACCENT = new RegExp(`[${ACCENTS}]`);
const PIECE = /ss|ae|oe|./gu;
const LIGATURES: Record<string, string> = { ss: 'ß', ae: 'æ', oe: 'œ' };
/** As in Meilisearch. */
const MAX_WORDS = 10;
const MAX_WORD = 100;
/** Bounds the work for a common word on a long page. */
const MAX_MATCHES = 3000;

/** A query's letters and digits. All else is dropped, so no query can be taken for an engine's syntax. */
export function termsOf(query: string): Term[] {
  const words = (foldText(query).match(WORD) ?? []).slice(0, MAX_WORDS);
  return words.map((word, position) => ({
    spellings: [Array.from(word).slice(0, MAX_WORD).join('')],
    // In "a list" the first word is finished, and in "list a" the last may not be.
    isPrefix: !isShort(word) || position === words.length - 1,
  }));
}

export function isShort(word: string): boolean {
  return word.length <= 2;
}

export function isUnspaced(word: string): boolean {
  return HAS_UNSPACED.test(word);
}

/** Where the terms stand in a text, whatever their case and accents, in order. A match covers its whole word. */
export function findTerms(text: string, terms: Term[]): Match[] {
  // Classes of letters make a pattern many times slower, so the words' edges are checked apart from it.
  const spellings = terms
    .flatMap(({ spellings, isPrefix }, term) => spellings.map((spelling) => ({ spelling, isPrefix, term })))
    .sort((a, b) => b.spelling.length - a.spelling.length);
  if (spellings.length === 0) return [];
  const gap = LOOSE_ACCENT.test(text) ? `${LOOSE_ACCENT.source}*` : '';
  const pattern = new RegExp(spellings.map(({ spelling }) => `(${patternOf(spelling, gap)})`).join('|'), 'gi');
  const plain = foldInPlace(text);

  const matches: Match[] = [];
  for (let found = pattern.exec(plain); found && matches.length < MAX_MATCHES; found = pattern.exec(plain)) {
    const { index: start } = found;
    const wanted = spellings[found.indexOf(found[0], 1) - 1];
    if (!wanted || (isLetterAt(plain, start) && start > 0 && isLetterAt(plain, start - 1))) {
      pattern.lastIndex = start + 1;
      continue;
    }
    let end = pattern.lastIndex;
    if (!ENDS_UNSPACED.test(wanted.spelling)) while (isLetterAt(plain, end)) end += 1;
    if (wanted.isPrefix || end === pattern.lastIndex)
      matches.push({ span: [start, end], term: wanted.term, length: found[0].length });
    pattern.lastIndex = end;
  }
  return matches;
}

/** Whether the matches stand side by side, in the query's order. */
export function isPhrase(matches: Match[]): boolean {
  return matches.every(({ span, term }, position) => {
    const before = matches[position - 1];
    return !before || (term === before.term + 1 && span[0] - before.span[1] <= 2);
  });
}

/** `gap` may follow each letter. A synonym may have several words. */
function patternOf(spelling: string, gap: string): string {
  return spelling.replace(PIECE, (piece) => {
    if (piece === ' ') return String.raw`[\W_]{1,2}`;
    const letters = gap === '' ? piece : Array.from(piece, (letter) => letter + gap).join('');
    return piece in LIGATURES ? `(?:${letters}|${LIGATURES[piece]})` : letters;
  });
}

function isLetterAt(text: string, position: number): boolean {
  SPACED_LETTER.lastIndex = position;
  return SPACED_LETTER.test(text);
}

const foldedLetters = new Map<string, string>();

/** Folds the letters that stay one letter, and so keeps every offset. */
function foldInPlace(text: string): string {
  return text.replace(FOLDABLE, (letter) => {
    let folded = foldedLetters.get(letter);
    if (folded === undefined) foldedLetters.set(letter, (folded = foldText(letter)));
    return folded.length === 1 ? folded : letter;
  });
}
