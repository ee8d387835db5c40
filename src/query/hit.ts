import type { Section } from '../model/document.ts';
import type { FoundSection, HitEdition, SearchHit, Span } from '../model/search.ts';
import { type Passage, passagesOf } from './passages.ts';
import { type Query, weightOf } from './query.ts';
import type { FoundPage, ScoredPage } from './rank.ts';
import { findTerms } from './terms.ts';

const SNIPPET_LENGTH = 200;
const LEAD_IN_LENGTH = 50;
const MAX_OTHER_SECTIONS = 3;
/** Where few pages match, as on a one-page reference, they share this many sections whose headings do. */
const MAX_NAMED_SECTIONS = 50;
/** A heading with every keyword in it or above it scores at least this. */
const MIN_NAME_SCORE = 0.35;
/** Weights are fractions, so equal sums may differ by this. */
const ROUNDING = 1e-6;

/** `total` counts the pages that match. `editionsOf` gives those of a group. */
export function hitsOf(
  { shown, total }: { shown: ScoredPage[]; total: number },
  query: Query,
  editionsOf: (group: string) => HitEdition[],
): SearchHit[] {
  return shown.map((scored) => {
    const { edition } = scored.page.hints;
    const editions = edition ? editionsOf(edition.group) : [];
    return { ...hitOf(scored, query, MAX_NAMED_SECTIONS / total ** 1.5), ...(editions.length > 1 && { editions }) };
  });
}

function hitOf({ page, matches, places, titleScore }: ScoredPage, query: Query, maxNamed: number): SearchHit {
  const { url, title, site, description, content, secondary = '' } = page;
  const spansIn = (text: string): Span[] => findTerms(text, query.keywords).map(({ span }) => span);
  const coverageOf = (text: string): number => weightOf(query, findTerms(text, query.keywords));
  const found = ({ heading, anchor }: Section): FoundSection => ({ heading, anchor, highlights: spansIn(heading) });
  const head = { url, title, titleHighlights: spansIn(title), site };

  const [best, ...others] = places;
  const inTitle = coverageOf(title);
  const inOwnText = Math.max(best?.coverage ?? 0, best?.nameScore ?? 0, inTitle, coverageOf(description));
  // Secondary text is shown only if it says more of the query than the page itself does.
  const asides = inOwnText < 1 - ROUNDING ? passagesOf([], findTerms(secondary, query.keywords), query) : [];
  const aside = asides.find(({ coverage }) => coverage > inOwnText + ROUNDING);
  if (aside)
    return { ...head, otherSections: [], ...excerpt(secondary, snippetStart(secondary, aside), spansIn(secondary)) };
  // A page whose title says more of the query than any passage is the answer as a whole.
  if (!best || (best.coverage < inTitle - ROUNDING && best.nameScore < titleScore)) {
    const text = description || content.slice(0, sectionEnd(page, 0));
    return { ...head, otherSections: [], ...excerpt(text, 0, spansIn(text)) };
  }

  const otherSections = others
    .filter(
      ({ section, coverage, nameScore }) =>
        section?.anchor && (nameScore >= MIN_NAME_SCORE || coverage > best.coverage - ROUNDING),
    )
    .filter(
      ({ nameScore }, at) =>
        at < (nameScore >= MIN_NAME_SCORE ? Math.max(maxNamed, MAX_OTHER_SECTIONS) : MAX_OTHER_SECTIONS),
    )
    .flatMap(({ section }) => (section ? found(section) : []));
  const start = snippetStart(content, best);
  const spans = matches.map(({ span }) => span);
  return {
    ...head,
    ...(best.section && { section: found(best.section) }),
    otherSections,
    ...excerpt(content.slice(0, sectionEnd(page, start)), start, spans),
  };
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
