import { type PageDocument, type Section, textLengthOf } from '../../model/document.ts';
import { southeastAsianWords } from '../../model/text.ts';
import { type FlatDocument, flatDocument, INDEXED_BY, type RecordMarks } from '../../store/flat-document.ts';
import { identifiersIn } from './identifiers.ts';

export type MeiliRecord = FlatDocument & RecordMarks & { identifiers: string[]; segmented?: string[] };

/** Meilisearch indexes 65,535 positions of a field and drops the rest without a word. */
const POSITIONS = 65_000;
/** A word takes one position, and punctuation between two words up to this many. */
const POSITIONS_PER_BREAK = 8;
const BREAK = /[^\p{L}\p{N} ]+/gu;

/**
 * One record for the page, or several with the same `url` if it is too long for one. `content` and `secondary` are each
 * cut on their own, and the one that ends first is empty in the remaining records.
 */
export function recordsOf(document: PageDocument): MeiliRecord[] {
  const { secondary = '', ...page } = flatDocument(document);
  const [spans, secondarySpans] = [partSpans(page.content), secondary === '' ? [] : partSpans(secondary)];
  const parts = Math.max(spans.length, secondarySpans.length);
  return Array.from({ length: parts }, (_, part) => {
    const [span, secondarySpan] = [spans[part], secondarySpans[part]];
    const text = span ? sliceOf(page, ...span) : { content: '', headings: [], sections: [] };
    const segmented = southeastAsianWords(
      [page.title, text.content, secondarySpan && secondary.slice(...secondarySpan)].join('\n'),
    );
    return {
      ...page,
      ...(parts > 1 && text),
      ...(secondarySpan && { secondary: secondary.slice(...secondarySpan) }),
      identifiers: identifiersIn(text.content),
      ...(segmented.length > 0 && { segmented }),
      id: recordId(page.id, part),
      indexedBy: INDEXED_BY,
      part,
      parts,
      textLength: textLengthOf(document),
    };
  });
}

export function recordId(pageId: string, part: number): string {
  return part === 0 ? pageId : `${pageId}-${part}`;
}

export function pageIdOf({ id, part }: Pick<MeiliRecord, 'id' | 'part'>): string {
  return part === 0 ? id : id.slice(0, id.lastIndexOf('-'));
}

/** Cuts a text into pieces that take at most so many positions each. */
export function partSpans(content: string, positions: number = POSITIONS): [number, number][] {
  const spans: [number, number][] = [];
  let start = 0;
  do {
    const rest = content.slice(start);
    const end = start + cutBefore(rest, fittingLength(rest, positions));
    spans.push([start, end]);
    start = end;
  } while (start < content.length);
  return spans;
}

/** Counts every character as a word, so the answer holds for any script and any version's tokenizer. */
function fittingLength(text: string, positions: number): number {
  let room = positions;
  for (const { index } of text.slice(0, positions).matchAll(BREAK)) {
    if (index >= room - POSITIONS_PER_BREAK) return Math.min(index, room);
    room -= POSITIONS_PER_BREAK;
  }
  return room;
}

/** Between blocks if it can, else between words, and never inside a surrogate pair. */
function cutBefore(text: string, limit: number): number {
  if (text.length <= limit) return text.length;
  const cuts = ['\n', ' '].map((separator) => text.lastIndexOf(separator, limit - 1) + 1);
  return cuts.find((cut) => cut > limit / 2) ?? (text.slice(0, limit).isWellFormed() ? limit : limit - 1);
}

function sliceOf(
  page: FlatDocument,
  start: number,
  end: number,
): Pick<FlatDocument, 'content' | 'headings' | 'sections'> {
  const within = page.sections.filter(({ offset }) => offset >= start && offset < end);
  const running = within[0]?.offset === start ? undefined : page.sections.findLast(({ offset }) => offset < start);
  const rebase = (section: Section): Section => ({ ...section, offset: Math.max(0, section.offset - start) });
  return {
    content: page.content.slice(start, end),
    headings: within.map(({ heading }) => heading),
    sections: (running ? [running, ...within] : within).map(rebase),
  };
}
