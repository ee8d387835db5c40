import type { PageDocument, Section } from '../model/document.ts';
import type { FoundSection, SearchHit, Span } from '../model/search.ts';
import { findTerms, type Match, type Term } from './terms.ts';

export type FoundPage = Pick<
  PageDocument,
  'url' | 'title' | 'site' | 'description' | 'content' | 'sections' | 'secondary'
>;

/** The best place to show in one section, or in the text before the first. */
interface Passage {
  section: Section | undefined;
  start: number;
  /** How many different terms stand close together from `start` on. */
  terms: number;
  score: number;
}

const SNIPPET_LENGTH = 200;
const LEAD_IN_LENGTH = 50;
const MAX_OTHER_SECTIONS = 3;

export function hitOf(page: FoundPage, terms: Term[]): SearchHit {
  const { url, title, site, description, content, secondary = '' } = page;
  const spansIn = (text: string): Span[] => findTerms(text, terms).map(({ span }) => span);
  const found = ({ heading, anchor }: Section): FoundSection => ({ heading, anchor, highlights: spansIn(heading) });
  const head = { url, title, titleHighlights: spansIn(title), site };

  const matches = findTerms(content, terms);
  const [best, ...others] = passagesOf(page.sections, matches);
  const inTitle = countTerms(findTerms(title, terms));
  const inOwnText = Math.max(best?.terms ?? 0, inTitle, countTerms(findTerms(description, terms)));
  // Secondary text is shown only if it says more of the query than the page itself does.
  const [aside] = inOwnText < terms.length ? passagesOf([], findTerms(secondary, terms)) : [];
  if (aside && aside.terms > inOwnText)
    return { ...head, otherSections: [], ...excerpt(secondary, snippetStart(secondary, aside), spansIn(secondary)) };
  // A page whose title says more of the query than any passage is the answer as a whole.
  if (!best || best.terms < inTitle) {
    const text = description || content.slice(0, sectionEnd(page, 0));
    return { ...head, otherSections: [], ...excerpt(text, 0, spansIn(text)) };
  }
  const start = snippetStart(content, best);
  return {
    ...head,
    ...(best.section && { section: found(best.section) }),
    otherSections: others
      .flatMap(({ section, terms }) => (section?.anchor && terms === best.terms ? [section] : []))
      .slice(0, MAX_OTHER_SECTIONS)
      .map(found),
    ...excerpt(
      content.slice(0, sectionEnd(page, start)),
      start,
      matches.map(({ span }) => span),
    ),
  };
}

/** Best first: by the terms that meet there, then a heading, then the query's own order, then the page's. */
function passagesOf(sections: Section[], matches: Match[]): Passage[] {
  const bySection = new Map<Section | undefined, Passage>();
  let current = -1;
  let next = 0;
  for (const [first, { span }] of matches.entries()) {
    const [start] = span;
    while ((sections[current + 1]?.offset ?? Infinity) <= start) current += 1;
    const reach = Math.min(start + SNIPPET_LENGTH - LEAD_IN_LENGTH, sections[current + 1]?.offset ?? Infinity);
    while ((matches[next]?.span[0] ?? Infinity) < reach) next += 1;

    const section = sections[current];
    const near = matches.slice(first, next);
    const terms = countTerms(near);
    const inHeading = countTerms(near.filter((match) => match.span[0] < headingEnd(section)));
    const score = terms + (inHeading / terms) * 0.5 + (isPhrase(near.slice(0, terms)) ? 0.2 : 0);
    if (score > (bySection.get(section)?.score ?? 0)) bySection.set(section, { section, start, terms, score });
  }
  return [...bySection.values()].sort((a, b) => b.score - a.score);
}

function countTerms(matches: Match[]): number {
  return new Set(matches.map(({ term }) => term)).size;
}

function isPhrase(matches: Match[]): boolean {
  return matches.every(({ span, term }, position) => {
    const before = matches[position - 1];
    return !before || (term === before.term + 1 && span[0] - before.span[1] <= 2);
  });
}

function headingEnd(section: Section | undefined): number {
  return section ? section.offset + section.heading.length : 0;
}

/** Where the next heading after some text starts. A snippet that ran on would read as if it were part of that text. */
function sectionEnd({ content, sections }: FoundPage, start: number): number {
  const followsText = ({ offset }: Section, at: number): boolean =>
    offset > Math.max(start, headingEnd(sections[at - 1]) + 1);
  return (sections.find(followsText)?.offset ?? content.length + 1) - 1;
}

/** A little before the passage, within its block. The heading is shown beside the snippet, so it is left out. */
function snippetStart(content: string, { section, start }: Passage): number {
  const afterHeading = headingEnd(section) + 1;
  if (section && start < afterHeading && content.startsWith(`${section.heading}\n`, section.offset))
    return afterHeading;
  const earliest = Math.max(0, start - LEAD_IN_LENGTH);
  const leadIn = content.slice(earliest, start);
  if (leadIn.includes('\n') || earliest === 0) return earliest + leadIn.lastIndexOf('\n') + 1;
  return earliest + leadIn.indexOf(' ') + 1;
}

function excerpt(text: string, start: number, spans: Span[]): Pick<SearchHit, 'snippet' | 'highlights'> {
  const end = wordEndNear(text, start + SNIPPET_LENGTH);
  const opening = start > 0 && text[start - 1] !== '\n' ? '…' : '';
  const closing = end < text.length ? '…' : '';
  const shift = opening.length - start;
  return {
    snippet: opening + text.slice(start, end).replace(/\s/g, ' ').toWellFormed() + closing,
    highlights: spans
      .filter(([from]) => from >= start && from < end)
      .map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}

function wordEndNear(text: string, position: number): number {
  if (position >= text.length) return text.length;
  const space = text.lastIndexOf(' ', position);
  return space > position - LEAD_IN_LENGTH ? space : position;
}
