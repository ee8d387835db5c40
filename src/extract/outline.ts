import type { Block } from '../model/page-content.ts';
import type { SnapshotElement } from '../model/snapshot.ts';
import { hasToken } from './tree.ts';

/** An element that takes whole lines. It holds the lines from `start` up to, but not including, `end`. */
export interface Box {
  element: SnapshotElement;
  parent: Box | undefined;
  depth: number;
  start: number;
  end: number;
}

/** What a piece of text is part of. A `jump` is a link to another place on the same page. */
export type Part = 'text' | 'link' | 'jump' | 'button' | 'field' | 'code' | 'time';

/** A block, with what the page's structure says about it. */
export interface Line {
  block: Block;
  /** The innermost box that holds it. */
  box: Box;
  /** How many of its letters and digits lie in each sort of part, and their sum. */
  sizes: Record<Part, number>;
  size: number;
  /** How many links or buttons it has. */
  targets: number;
  /** How many pictures and form fields stand in it, or between it and the line before. */
  pictures: number;
  fields: number;
  /** It has a link to the next or the previous page that stands in no sentence. */
  turnsPage: boolean;
}

/** A page's lines in reading order, and the boxes that hold any of them, each before those inside it. */
export interface Outline {
  lines: Line[];
  boxes: Box[];
}

const NO_LETTERS = /[^\p{L}\p{N}]+/gu;

/** Follows the walk for a page's blocks. */
export class OutlineBuilder {
  readonly outline: Outline;
  #box: Box;
  #next = emptyLine();

  constructor(root: SnapshotElement) {
    this.#box = { element: root, parent: undefined, depth: 0, start: 0, end: Number.POSITIVE_INFINITY };
    this.outline = { lines: [], boxes: [this.#box] };
  }

  open(element: SnapshotElement): void {
    const start = this.outline.lines.length;
    this.#box = { element, parent: this.#box, depth: this.#box.depth + 1, start, end: start };
    this.outline.boxes.push(this.#box);
  }

  close(): void {
    const box = this.#box;
    box.end = this.outline.lines.length;
    if (box.end === box.start) this.outline.boxes.pop();
    this.#box = box.parent ?? box;
  }

  pass(element: SnapshotElement, parent: SnapshotElement | undefined): void {
    const { tag } = element;
    if (tag === 'a' && turnsPage(element, parent)) this.#next.turnsPage = true;
    if (tag === 'a' || tag === 'button') this.#next.targets += 1;
    else if (tag === 'img') this.#next.pictures += 1;
    else if (tag === 'input' || tag === 'select' || tag === 'textarea') this.#next.fields += 1;
  }

  /** Sizes are in bytes of UTF-8, which makes a sentence about as large in Japanese as in English. */
  text(text: string, part: Part): void {
    const size = Buffer.byteLength(text.replace(NO_LETTERS, ''));
    this.#next.sizes[part] += size;
    this.#next.size += size;
  }

  endLine(block: Block): void {
    this.outline.lines.push({ block, box: this.#box, ...this.#next });
    this.#next = emptyLine();
  }
}

/** Before `rel`, manuals marked these links by their keys. */
function turnsPage({ attrs: { rel, accesskey } }: SnapshotElement, parent: SnapshotElement | undefined): boolean {
  if (!hasToken(rel, 'next') && !hasToken(rel, 'prev') && accesskey !== 'n' && accesskey !== 'p') return false;
  return !parent?.children.some((child) => typeof child === 'string' && /\p{L}/u.test(child));
}

function emptyLine(): Omit<Line, 'block' | 'box'> {
  const sizes = { text: 0, link: 0, jump: 0, button: 0, field: 0, code: 0, time: 0 };
  return { sizes, size: 0, targets: 0, pictures: 0, fields: 0, turnsPage: false };
}

/** A value for each box, from its parent's. */
export function inherit<T>({ boxes }: Outline, valueOf: (box: Box, outer: T | undefined) => T): Map<Box, T> {
  const values = new Map<Box, T>();
  for (const box of boxes) values.set(box, valueOf(box, box.parent && values.get(box.parent)));
  return values;
}

export function holds(box: Box, index: number): boolean {
  return box.start <= index && index < box.end;
}

/** Gives the sum of a measure over any range of lines, in constant time. */
export function summing(
  lines: Line[],
  measure: (line: Line, index: number) => number,
): (range: Pick<Box, 'start' | 'end'>) => number {
  const before = new Float64Array(lines.length + 1);
  for (const [index, line] of lines.entries()) before[index + 1] = (before[index] ?? 0) + measure(line, index);
  const upTo = (index: number): number => before[Math.max(0, Math.min(lines.length, index))] ?? 0;
  return ({ start, end }) => upTo(end) - upTo(start);
}
