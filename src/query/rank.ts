// Each engine only finds candidates. They are ordered here, so that a query has the same first hit in all engines.
import type { PageDocument, Section } from '../model/document.ts';
import type { SearchHints } from '../model/search-hints.ts';
import { scoreLinkTexts, scoreNames } from './names.ts';
import { isWholeWord, type Passage, passagesOf } from './passages.ts';
import { type Query, weightOf } from './query.ts';
import { findTerms, isPhrase, type Match } from './terms.ts';

export interface FoundPage
  extends Pick<PageDocument, 'url' | 'title' | 'site' | 'description' | 'content' | 'sections' | 'secondary'> {
  hints: SearchHints;
}

export interface ScoredPage {
  page: FoundPage;
  score: number;
  /** The share of the query that the page holds anywhere. */
  coverage: number;
  /** How well its title names what is asked for. */
  titleScore: number;
  /** In its `content`. */
  matches: Match[];
  /** Best first. `nameScore` is that of the section's heading. */
  places: (Passage & { nameScore: number })[];
}

/** The best of a page's names counts in full, by its kind. The rest tells pages apart that have equally good names. */
const WEIGHTS = {
  title: 1.2,
  heading: 1,
  linkText: 0.9,
  furtherNames: 0.1,
  linkCount: 0.03,
  passage: 0.4,
  identifiers: 0.6,
  opening: 0.12,
  frequency: 0.25,
  coverage: 0.15,
  secondary: 0.05,
};
/** What a heading loses for each level below the first. */
const LEVEL_PENALTY = 0.015;
/** BM25's `k1` and `b`, and the length of a usual page in characters. */
const BM25 = { saturation: 2, lengthNorm: 0.6, usualLength: 10_000 };

/** Best first. Equals stay in the engine's order. */
export function rankPages(pages: FoundPage[], query: Query): ScoredPage[] {
  return pages.map((page) => scorePage(page, query)).sort((a, b) => b.score - a.score);
}

export function scorePage(page: FoundPage, query: Query): ScoredPage {
  const { title, description, content, sections, secondary = '', hints } = page;
  const { linkTexts = [], linkCounts = [], boost = 1 } = hints;
  const matchesIn = (text: string): Match[] => findTerms(text, query.keywords);

  const names = scoreNames(title, sections, query);
  const linkScores = scoreLinkTexts(linkTexts, query);
  const [bestName = 0, ...furtherNames] = [
    WEIGHTS.title * names.title,
    WEIGHTS.heading * highest([...names.sections].map(([{ level }, score]) => score * (1 - LEVEL_PENALTY * level))),
    WEIGHTS.linkText * highest(linkScores),
  ].sort((a, b) => b - a);

  const [matches, inHead] = [matchesIn(content), matchesIn(`${title}\n${description}`)];
  const places = placesOf(passagesOf(sections, matches, query), names.sections);
  const inOwnText = weightOf(query, [...matches, ...inHead]);
  const coverage =
    inOwnText > 0.99 ? 1 : weightOf(query, [...matches, ...inHead, ...matchesIn([secondary, ...linkTexts].join('\n'))]);

  const score =
    bestName +
    WEIGHTS.furtherNames * furtherNames.reduce((a, b) => a + b) +
    WEIGHTS.linkCount * highest(linkScores.map((named, at) => named ** 2 * Math.log2(linkCounts[at] ?? 1))) +
    WEIGHTS.passage * highest([weightOf(query, inHead), ...places.map((place) => place.score)]) +
    WEIGHTS.identifiers * identifiersIn(`${title}\n${content}`, query) +
    WEIGHTS.opening * Number(opensBlock(content, matches, query)) +
    WEIGHTS.frequency * frequencyOf([...matches, ...inHead], content.length, query) +
    WEIGHTS.coverage * inOwnText +
    WEIGHTS.secondary * coverage;
  return { page, score: score * boost, coverage, titleScore: names.title, matches, places };
}

/** A heading that names what is asked for goes before text that only mentions it. */
function placesOf(passages: Passage[], nameScores: ReadonlyMap<Section, number>): ScoredPage['places'] {
  const bySection = new Map(passages.map((passage) => [passage.section, passage]));
  // On a long page, the search for matches may have ended before this heading.
  for (const section of nameScores.keys()) {
    if (!bySection.has(section)) bySection.set(section, { section, start: section.offset, coverage: 0, score: 0 });
  }
  const merit = ({ score, nameScore }: ScoredPage['places'][number]): number => score + 2 * nameScore;
  return [...bySection.values()]
    .map((passage) => ({ ...passage, nameScore: (passage.section && nameScores.get(passage.section)) ?? 0 }))
    .sort((a, b) => merit(b) - merit(a));
}

/** The share of the query's identifiers that the text has as they were typed, and not only word by word. */
function identifiersIn(text: string, { identifiers }: Query): number {
  const isHeld = (identifier: string): boolean =>
    new RegExp(`(?<!\\w)${identifier.replaceAll('.', '\\.')}(?!\\w)`, 'i').test(text);
  // The parts of `deque.append` may well stand apart, as a class and its method. Those of `bit_or` may not.
  const held = identifiers.filter(isHeld).reduce((sum, identifier) => sum + (identifier.includes('_') ? 1 : 0.5), 0);
  return held / Math.max(1, identifiers.length);
}

/** Whether a block starts with the query, as the entry of a table or a list does that defines it. */
function opensBlock(content: string, matches: Match[], { keywords: { length } }: Query): boolean {
  return matches.some(({ span: [start], term }, at) => {
    const run = term === 0 && content[start - 1] === '\n' ? matches.slice(at, at + length) : [];
    return run.length === length && isPhrase(run) && run.every(isWholeWord);
  });
}

/** How much the page dwells on the keywords, from 0 to 1. A longer word that one only starts counts as half. */
function frequencyOf(matches: Match[], length: number, { keywords }: Query): number {
  const counts = keywords.map(() => 0);
  for (const match of matches) counts[match.term] = (counts[match.term] ?? 0) + (isWholeWord(match) ? 1 : 0.5);
  const half = BM25.saturation * (1 - BM25.lengthNorm + (BM25.lengthNorm * length) / BM25.usualLength);
  return counts.reduce((sum, count, at) => sum + ((keywords[at]?.weight ?? 0) * count) / (count + half), 0);
}

function highest(scores: number[]): number {
  return scores.reduce((a, b) => Math.max(a, b), 0);
}
