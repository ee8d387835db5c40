// Scores how well a title, a heading or the text of a link names what a query asks for, from 0 to about 1.
import type { Section } from '../model/document.ts';
import { type Query, weightOf } from './query.ts';
import { findTerms, isPhrase, type Match } from './terms.ts';

/** A keyword counts this much where it stands in the title or a heading above, as "Reply" does over `.send()`. */
const CONTEXT_WEIGHT = 0.85;
/** The score of a name that has every keyword amid many other words. */
const SCORE_OF_MENTION = 0.45;
const BONUS = { phrase: 0.04, sameSpelling: 0.04 };
const TITLE_SEPARATOR = /\s[|·•—–-]\s|:\s/;
/** A section's number, as in "9.3.", and the parameters after a function's name. */
export const NO_PART_OF_NAME = /^(?:\p{Lu}?\d*\.)+\d*\s|(?<=[\p{L}\p{N}_])\(.*/gu;

export interface NameScores {
  title: number;
  sections: Map<Section, number>;
}

export function scoreNames(title: string, sections: Section[], query: Query): NameScores {
  // The last part is the site's name, and the parts before it may each be a name for the page.
  const parts = title.split(TITLE_SEPARATOR);
  const titles = [title, ...parts.slice(0, -1)];
  const [inTitle = [], ...inParts] = matchLines(titles, query);
  const titleScores = [inTitle, ...inParts].map((matches, at) => scoreName(titles[at] ?? '', matches, inTitle, query));

  const headings = sections.map(({ heading }) => heading);
  const inHeadings = matchLines(headings, query);
  const scores = new Map<Section, number>();
  const trail: Match[][] = [inTitle];
  for (const [at, section] of sections.entries()) {
    const matches = inHeadings[at] ?? [];
    trail.length = Math.max(1, section.level);
    if (matches.length > 0) scores.set(section, scoreName(section.heading, matches, trail.flat(), query));
    trail.push(matches);
  }
  return { title: Math.max(...titleScores), sections: scores };
}

export function scoreLinkTexts(texts: string[], query: Query): number[] {
  return matchLines(texts, query).map((matches, at) => scoreName(texts[at] ?? '', matches, [], query));
}

/** Recall is the share of the query that the name holds, and precision the share of the name that the query explains. */
function scoreName(name: string, matches: Match[], context: Match[], query: Query): number {
  const bare = name.replace(NO_PART_OF_NAME, (cut) => ' '.repeat(cut.length));
  const inName = matches.filter(({ span: [start] }) => bare[start] !== ' ');
  const own = weightOf(query, matches);
  if (own === 0) return 0;
  const recall = own + CONTEXT_WEIGHT * (weightOf(query, [...matches, ...context]) - own);

  const typedLetters = inName.reduce((sum, { length }) => sum + length, 0);
  const precision = Math.min(1, typedLetters / Math.max(1, bare.match(/[\p{L}\p{N}\p{M}]/gu)?.length ?? 0));
  const keywords = matches.filter(({ term }) => term < query.keywords.length);
  const bonus =
    (keywords.length >= query.keywords.length && isPhrase(keywords) ? BONUS.phrase : 0) +
    (name.includes(query.text.trim()) ? BONUS.sameSpelling : 0);
  return recall ** 2 * (SCORE_OF_MENTION + (1 - SCORE_OF_MENTION) * precision + bonus);
}

/** The matches in each line, with offsets into that line. Function words come after the keywords, and weigh nothing. */
function matchLines(lines: string[], { keywords, functionWords }: Query): Match[][] {
  const byLine = lines.map((): Match[] => []);
  let [line, start] = [0, 0];
  for (const { span, ...match } of findTerms(lines.join('\n'), [...keywords, ...functionWords])) {
    while (span[0] > start + (lines[line]?.length ?? Infinity)) start += (lines[line++]?.length ?? 0) + 1;
    byLine[line]?.push({ ...match, span: [span[0] - start, span[1] - start] });
  }
  return byLine;
}
