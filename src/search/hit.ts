import type { PageDocument } from '../model/document.ts';
import type { SearchHit } from '../model/search.ts';
import type { Span } from './words.ts';

export type FoundPage = Pick<PageDocument, 'url' | 'title' | 'site' | 'description' | 'content' | 'sections'>;

const SNIPPET_LENGTH = 200;
const LEAD_IN_LENGTH = 50;
/** Bounds the work for a common word on a long page. */
const MOST_CANDIDATES = 2000;

/** `matches` are the places in the page's content that the query matched, in order. */
export function hitOf(page: FoundPage, matches: Span[]): SearchHit {
  const { url, title, site, description, content, sections } = page;
  const best = bestMatch(page, matches.slice(0, MOST_CANDIDATES));
  if (!best) return { url, title, site, ...excerpt(description || content, 0, []) };
  const section = sections.findLast(({ offset }) => offset <= best[0]);
  const start = Math.max(section?.offset ?? 0, wordStartNear(content, best[0]));
  return {
    url,
    title,
    site,
    ...(section && { section: { heading: section.heading, anchor: section.anchor } }),
    ...excerpt(content, start, matches),
  };
}

/** The match that the most different words follow closely. Among equals a heading wins, then the first. */
function bestMatch({ content, sections }: FoundPage, matches: Span[]): Span | undefined {
  const words = matches.map((match) => content.slice(...match).toLowerCase());
  const headingStarts = new Set(sections.map(({ offset }) => offset));
  let best: { match: Span; score: number } | undefined;
  let next = 0;
  for (const [first, match] of matches.entries()) {
    while ((matches[next]?.[0] ?? Infinity) < match[0] + SNIPPET_LENGTH - LEAD_IN_LENGTH) next += 1;
    const inHeading = headingStarts.has(content.lastIndexOf('\n', match[0]) + 1);
    const score = new Set(words.slice(first, next)).size + (inHeading ? 0.5 : 0);
    if (!best || score > best.score) best = { match, score };
  }
  return best?.match;
}

/** A little before `position`, within its block. */
function wordStartNear(text: string, position: number): number {
  const earliest = Math.max(0, position - LEAD_IN_LENGTH);
  const leadIn = text.slice(earliest, position);
  if (leadIn.includes('\n') || earliest === 0) return earliest + leadIn.lastIndexOf('\n') + 1;
  return earliest + leadIn.indexOf(' ') + 1;
}

function excerpt(text: string, start: number, matches: Span[]): Pick<SearchHit, 'snippet' | 'highlights'> {
  const end = wordEndNear(text, start + SNIPPET_LENGTH);
  const opening = start > 0 && text[start - 1] !== '\n' ? '…' : '';
  const closing = end < text.length ? '…' : '';
  const shift = opening.length - start;
  return {
    snippet: opening + text.slice(start, end).replace(/\s/g, ' ').toWellFormed() + closing,
    highlights: matches
      .filter(([from]) => from >= start && from < end)
      .map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}

function wordEndNear(text: string, position: number): number {
  if (position >= text.length) return text.length;
  const space = text.lastIndexOf(' ', position);
  return space > position - LEAD_IN_LENGTH ? space : position;
}
