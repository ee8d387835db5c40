import { type Line, type Range, type Sum, summing } from '../outline.ts';

/** A line of this size is prose, as far as it is not linked. */
const MIN_PROSE = 60;
/** How much of a line's start is looked at. It tells as much as the whole. */
export const SAMPLE_CHARS = 100;
const SENTENCE_END = /\p{Sentence_Terminal}["'\p{Pf}\p{Pe}]?$/u;

export interface PageHead {
  title: string;
  description: string;
}

/** Sums up any range of a page's lines. */
export class Measures {
  readonly size: Sum;
  readonly linked: Sum;
  readonly prose: Sum;
  /** The size of all lines, and at least 1. */
  readonly total: number;
  /** For each line: how often the page has its text, and how many of its words the page's head has. */
  readonly copies: number[];
  readonly topicality: number[];
  readonly #perLetter: Sum[];
  readonly #perLine: Sum[];
  readonly #summaries = new Map<Range | undefined, number[]>();

  constructor(lines: Line[], { title, description }: PageHead) {
    const counts = new Map<string, number>();
    for (const { block } of lines) counts.set(block.text, (counts.get(block.text) ?? 0) + 1);
    const topic = new Set(wordsOf(title).concat(wordsOf(description)));
    this.copies = lines.map(({ block }) => counts.get(block.text) ?? 0);
    this.topicality = lines.map(({ block }) => shareIn(wordsOf(block.text), topic));

    this.size = summing(lines, ({ size }) => size);
    this.linked = summing(lines, linkedOf);
    this.prose = summing(lines, proseOf);
    this.total = this.size({ start: 0, end: lines.length }) || 1;
    this.#perLetter = [
      this.linked,
      this.prose,
      summing(lines, ({ sizes }) => sizes.code),
      summing(lines, ({ size }, index) => (this.copies[index] === 1 ? 0 : size)),
      summing(lines, ({ size }, index) => size * (this.topicality[index] ?? 0)),
    ];
    this.#perLine = [
      this.size,
      summing(lines, ({ block }) => Number(block.level !== undefined)),
      summing(lines, ({ pictures }) => pictures),
      summing(lines, ({ fields, sizes }) => fields + Number(sizes.button > 0)),
      summing(lines, (line) => Number(endsSentence(line))),
    ];
  }

  /** How large a range is, and how dense in links, prose, code, repeats, headings, pictures and controls. */
  summaryOf(range: Range | undefined): number[] {
    const known = this.#summaries.get(range);
    if (known) return known;
    const lines = range ?? { start: 0, end: 0 };
    const size = this.size(lines);
    const summary = [size / this.total, size];
    for (const sum of this.#perLetter) summary.push(sum(lines) / (size || 1));
    for (const sum of this.#perLine) summary.push(sum(lines) / (lines.end - lines.start || 1));
    this.#summaries.set(range, summary);
    return summary;
  }
}

export function linkedOf({ sizes }: Line): number {
  return sizes.link + sizes.jump;
}

export function unlinkedOf(line: Line): number {
  return line.size - linkedOf(line);
}

export function proseOf(line: Line): number {
  const unlinked = unlinkedOf(line);
  return unlinked >= MIN_PROSE ? unlinked : 0;
}

export function endsSentence({ block }: Line): boolean {
  return SENTENCE_END.test(block.text.slice(-2));
}

/** Short words are mostly a language's commonest, which say nothing of a topic. */
export function wordsOf(text: string): string[] {
  return (
    text
      .slice(0, SAMPLE_CHARS)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{4,}/gu) ?? []
  );
}

export function shareIn(words: string[], others: Set<string>): number {
  return words.filter((word) => others.has(word)).length / (words.length || 1);
}
