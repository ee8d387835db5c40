import { type Filters, MAX_COUNTED } from '../model/search.ts';
import { indexableText } from '../model/text.ts';
import { type Query, wordOf } from '../query/query.ts';
import { isShort, type Term } from '../query/terms.ts';
import { filtered, type TextReader, type TextTable } from '../store/full-text.ts';

/** A table, what to ask it, and how many of its best pages go before those of later tiers. */
type Tier = [table: TextTable, expression: string, share: number];

/** BM25 takes some microseconds a page, so a tier that holds more than this is ranked in part. */
const MAX_RANKED = 1000;
/** To match a prefix FTS5 merges the postings of all its words, which is slow where they fill this many pages. */
export const COMMON = 5000;

/**
 * The pages that match, the likeliest first. BM25 alone lets a word that is repeated in a short text outrank a title,
 * so they are asked for in tiers, until `wanted` are found. The rest are listed in no useful order.
 */
export function findCandidates(
  index: TextReader,
  query: Query,
  filters: Filters,
  wanted: number,
  size: number,
): number[] {
  const { keywords, isSentence } = query;
  const whole = keywords.map((term) => anyOf(term, '')).join(' AND ');
  const started = keywords.map(asTyped).join(' AND ');
  const phrase = quoted(keywords.map(wordOf).join(' '));
  const inBody = bodyExpression(index, keywords, size);
  const tiers: Tier[] = [
    ['names', `title: ^${phrase}`, 6],
    ['names', `title: (${started})`, 6],
    ['link_texts', phrase, 6],
    ['names', phrase, 14],
    ['names', started, 8],
    ['link_texts', started, 4],
    ['words', phrase, 14],
    ['words', whole, 10],
    ['words', inBody, Infinity],
  ];

  const [first, later, asked] = [new Set<number>(), new Set<number>(), new Set<string>()];
  function take([table, expression, share]: Tier): number[] {
    const narrowed = filtered(expression, filters);
    // For BM25, FTS5 counts each word's pages in all of the index. That is spared where the order would change nothing.
    const few = index.matching(table, narrowed, wanted + 1);
    const pages = few.length <= Math.min(share, wanted) ? few : index.ranked(table, narrowed, MAX_RANKED);
    for (const page of pages.filter((each) => !first.has(each)).slice(0, share)) first.add(page);
    return pages;
  }
  if (isSentence) partialTiers(query, size).forEach(take);
  for (const tier of tiers) {
    const [table, expression] = tier;
    // A large index has no time for every tier to have its share.
    if ((size < COMMON ? first : later).size >= wanted) break;
    // For one word, or with no prefix, some tiers are the same.
    if (asked.has(table + expression)) continue;
    asked.add(table + expression);
    for (const page of take(tier)) later.add(page);
  }

  const pages = new Set([...first, ...later]);
  for (const [table, expression] of [
    ['words', whole],
    ['names', started],
    ['words', inBody],
  ] as const) {
    if (pages.size >= MAX_COUNTED || asked.has(table + expression)) continue;
    for (const page of index.matching(table, filtered(expression, filters), MAX_COUNTED)) pages.add(page);
  }
  return [...pages];
}

/** The pages that have some words of a sentence. A large index is asked only for those with its rarest. */
function partialTiers({ keywords }: Query, size: number): Tier[] {
  if (size < COMMON) {
    const any = keywords.map(asTyped).join(' OR ');
    return [
      ['names', `title: (${any})`, 6],
      ['names', any, 6],
      ['words', any, 6],
    ];
  }
  const [rarest, ...others] = keywords.toSorted((a, b) => b.weight - a.weight).map((term) => anyOf(term, ''));
  return others.length > 0 ? [['names', `${rarest} AND (${others.slice(0, 2).join(' OR ')})`, 6]] : [];
}

/** How many pages hold the term as a whole word, up to `MAX_COUNTED`. */
export function countPages(index: TextReader, term: Term): number {
  return index.matching('words', anyOf(term, ''), MAX_COUNTED).length || Number(isKnown(index, term));
}

/** Whether any page holds the term. */
export function isKnown(index: TextReader, term: Term): boolean {
  return term.spellings.some((spelling) => {
    const holds = (table: TextTable): boolean => index.matching(table, quoted(spelling), 1).length > 0;
    if (holds('words') || holds('link_texts')) return true;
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

/** Terms hold only letters, digits and spaces, so there is nothing to escape. */
function quoted(words: string): string {
  return `"${indexableText(words)}"`;
}
