import { type Filters, MAX_COUNTED } from '../model/search.ts';
import { filtered, type TextReader, type TextTable } from '../store/full-text.ts';
import { indexableText } from '../store/text.ts';
import { isShort, type Term } from './terms.ts';

export interface Ranking {
  /** Best first. At least as many as were wanted, if so many match. */
  pages: number[];
  total: number;
}

/** Scoring takes some microseconds a page, so a tier that holds more than this is ranked in part. */
const MAX_RANKED = 3000;
/** To match a prefix FTS5 merges the postings of all its words, which is slow where they fill this many pages. */
const COMMON = 5000;

/**
 * BM25 alone lets a word that is repeated in a short text outrank a title. So the pages fall into tiers, which are
 * queried in turn until enough are found, and BM25 orders each.
 */
export function rank(index: TextReader, terms: Term[], filters: Filters, wanted: number, size: number): Ranking {
  const whole = terms.map((term) => anyOf(term, '')).join(' AND ');
  const started = terms.map(asTyped).join(' AND ');
  const phrase = quoted(terms.map(({ spellings }) => spellings[0]).join(' '));
  const inBody = bodyExpression(index, terms, size);
  const tiers: [TextTable, string][] = [
    ['names', `title: ^${phrase}`],
    ['names', `title: (${whole})`],
    ['names', `title: (${started})`],
    ['names', phrase],
    ['names', whole],
    ['names', started],
    ['words', `- secondary: ${phrase}`],
    ['words', `- secondary: (${whole})`],
    ['words', `- secondary: (${inBody})`],
    // What is left needs its secondary text for at least one word.
    ['words', phrase],
    ['words', whole],
    ['words', inBody],
  ];

  const pages = new Set<number>();
  const asked = new Set<string>();
  for (const [table, expression] of tiers) {
    // For one word, or with no prefix, some tiers are the same.
    if (asked.has(table + expression)) continue;
    if (pages.size >= wanted) break;
    asked.add(table + expression);
    for (const page of index.ranked(table, filtered(expression, filters), Math.max(MAX_RANKED, wanted))) {
      pages.add(page);
    }
  }

  const counted = new Set(pages);
  for (const [table, expression] of [
    ['words', whole],
    ['names', started],
    ['words', inBody],
  ] as const) {
    if (counted.size >= MAX_COUNTED || asked.has(table + expression)) continue;
    for (const page of index.matching(table, filtered(expression, filters), MAX_COUNTED)) counted.add(page);
  }
  return { pages: [...pages], total: Math.min(counted.size, MAX_COUNTED) };
}

/** Whether any page holds the term. */
export function isKnown(index: TextReader, term: Term): boolean {
  return term.spellings.some((spelling) => {
    if (index.matching('words', quoted(spelling), 1).length > 0) return true;
    return term.isPrefix && Boolean(index.wordFrom(spelling)?.startsWith(spelling));
  });
}

/** Whether any page holds the words in a row. The last may be unfinished. */
export function isKnownPhrase(index: TextReader, words: string): boolean {
  return index.matching('words', `${quoted(words)}*`, 1).length > 0;
}

/** The FTS5 query for body text. A large index matches a common word whole, and drops a very short last prefix. */
function bodyExpression(index: TextReader, terms: Term[], size: number): string {
  if (size < COMMON) return terms.map(asTyped).join(' AND ');
  const isBarelyBegun = ({ spellings, isPrefix }: Term): boolean =>
    isPrefix && spellings.every((spelling) => isShort(spelling) && /^\p{Ll}+$/u.test(spelling));
  const isCommon = (term: Term): boolean => index.matching('words', anyOf(term, ''), COMMON).length === COMMON;
  return terms
    .filter((term) => terms.length === 1 || !isBarelyBegun(term))
    .map((term) => (isBarelyBegun(term) || isCommon(term) ? anyOf(term, '') : asTyped(term)))
    .join(' AND ');
}

function asTyped(term: Term): string {
  return anyOf(term, term.isPrefix ? '*' : '');
}

function anyOf({ spellings }: Term, suffix: '' | '*'): string {
  const phrases = spellings.map((spelling) => quoted(spelling) + suffix);
  return phrases.length === 1 ? phrases.join('') : `(${phrases.join(' OR ')})`;
}

/** Terms hold only letters and digits, so there is nothing to escape. */
function quoted(words: string): string {
  return `"${indexableText(words)}"`;
}
