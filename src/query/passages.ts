import type { Section } from '../model/document.ts';
import { type Query, weightOf } from './query.ts';
import { isPhrase, type Match } from './terms.ts';

/** The best place to show in one section, or in the text before the first. */
export interface Passage {
  section: Section | undefined;
  start: number;
  /** The share of the query that stands close together from `start` on. */
  coverage: number;
  /** From 0 to 1: the coverage, less a little unless the words are whole and stand in the query's order. */
  score: number;
}

/** Words stand close together within this many characters. */
const REACH = 150;
const SCORE = { scattered: 0.75, phrase: 0.15, wholeWords: 0.1 };

/** For each section with a match, in the page's order. */
export function passagesOf(sections: Section[], matches: Match[], query: Query): Passage[] {
  const bySection = new Map<Section | undefined, Passage>();
  let current = -1;
  let next = 0;
  for (const [first, { span }] of matches.entries()) {
    const [start] = span;
    while ((sections[current + 1]?.offset ?? Infinity) <= start) current += 1;
    const reach = Math.min(start + REACH, sections[current + 1]?.offset ?? Infinity);
    while ((matches[next]?.span[0] ?? Infinity) < reach) next += 1;

    const section = sections[current];
    const near = matches.slice(first, next);
    const coverage = weightOf(query, near);
    const opening = near.slice(0, query.keywords.length);
    const score =
      coverage *
      (SCORE.scattered +
        (opening.length === query.keywords.length && isPhrase(opening) ? SCORE.phrase : 0) +
        (opening.every(isWholeWord) ? SCORE.wholeWords : 0));
    if (score > (bySection.get(section)?.score ?? 0)) bySection.set(section, { section, start, coverage, score });
  }
  return [...bySection.values()];
}

export function isWholeWord({ span: [start, end], length }: Match): boolean {
  return end - start <= length;
}
