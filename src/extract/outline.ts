import type { Block } from '../model/page-content.ts';
import type { SnapshotElement } from '../model/snapshot.ts';

/** The lines from `start` up to, but not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

/** An element that takes whole lines. */
export interface Box extends Range {
  element: SnapshotElement;
  parent: Box | undefined;
  depth: number;
  /** Its place among the outline's boxes. */
  index: number;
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
  /** It has a link to the next or the previous page that stands in no sentence, or several such links. */
  turnsPage: boolean;
}

/** A page's lines in reading order, and the boxes that hold any of them, each before those inside it. */
export interface Outline {
  lines: Line[];
  boxes: Box[];
}

const NO_LETTERS = /[^\p{L}\p{N}]+/gu;
const ASCII_LETTERS = Uint8Array.from({ length: 128 }, (_, code) => Number(/[a-z\d]/i.test(String.fromCharCode(code))));

/** Follows the walk for a page's blocks. */
export class OutlineBuilder {
  readonly outline: Outline;
  #box: Box;
  /** Of the line that is being written. */
  #counts = noCounts();
  #turners = 0;

  constructor(root: SnapshotElement) {
    this.#box = { element: root, parent: undefined, depth: 0, index: 0, start: 0, end: 0 };
    this.outline = { lines: [], boxes: [this.#box] };
  }

  open(element: SnapshotElement): void {
    const { lines, boxes } = this.outline;
    const parent = this.#box;
    this.#box = { element, parent, depth: parent.depth + 1, index: boxes.length, start: lines.length, end: 0 };
    boxes.push(this.#box);
  }

  close(): void {
    const box = this.#box;
    box.end = this.outline.lines.length;
    if (box.end === box.start) this.outline.boxes.pop();
    this.#box = box.parent ?? box;
    this.#box.end = box.end;
  }

  /** Call for every element that is read. */
  pass(element: SnapshotElement, parent: SnapshotElement | undefined): void {
    const { tag } = element;
    if (tag === 'a' && turnsPage(element))
      this.#counts.turnsPage ||= ++this.#turners > 1 || !parent || !hasOwnWords(parent);
    if (tag === 'a' || tag === 'button') this.#counts.targets += 1;
    else if (tag === 'img') this.#counts.pictures += 1;
    else if (tag === 'input' || tag === 'select' || tag === 'textarea') this.#counts.fields += 1;
  }

  text(text: string, part: Part): void {
    const size = sizeOf(text);
    this.#counts.sizes[part] += size;
    this.#counts.size += size;
  }

  endLine(block: Block): void {
    const { sizes, size, targets, pictures, fields, turnsPage } = this.#counts;
    this.outline.lines.push({ block, box: this.#box, sizes, size, targets, pictures, fields, turnsPage });
    this.#counts = noCounts();
    this.#turners = 0;
  }
}

function noCounts(): Omit<Line, 'block' | 'box'> {
  const sizes = { text: 0, link: 0, jump: 0, button: 0, field: 0, code: 0, time: 0 };
  return { sizes, size: 0, targets: 0, pictures: 0, fields: 0, turnsPage: false };
}

/** Letters and digits count by their bytes in UTF-8, which makes a sentence about as large in Japanese as in English. */
function sizeOf(text: string): number {
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ASCII_LETTERS.length) return size + Buffer.byteLength(text.slice(at).replace(NO_LETTERS, ''));
    size += ASCII_LETTERS[code] ?? 0;
  }
  return size;
}

/** Whether a link leads to the next, previous or parent page. Older manuals say so by `accesskey`, not by `rel`. */
function turnsPage({ attrs: { rel, accesskey = '' } }: SnapshotElement): boolean {
  return (rel !== undefined && /(^|\s)(next|prev|up)(\s|$)/i.test(rel)) || /^[npu]$/.test(accesskey);
}

function hasOwnWords({ children }: SnapshotElement): boolean {
  return children.some((child) => typeof child === 'string' && /\p{L}/u.test(child));
}

/** Works out a value for each box from its parent's. */
export function inherit<T>({ boxes }: Outline, derive: (box: Box, outer: T | undefined) => T): (box: Box) => T {
  const values: T[] = [];
  for (const box of boxes) values.push(derive(box, box.parent && values[box.parent.index]));
  return ({ index }) => values[index] as T;
}

export function holds({ start, end }: Range, index: number): boolean {
  return start <= index && index < end;
}

export type Sum = (range: Range) => number;

/** Gives the sum of a measure over any range of lines, in constant time. */
export function summing(lines: Line[], measure: (line: Line, index: number) => number): Sum {
  let sum = 0;
  const before = [0].concat(lines.map((line, index) => (sum += measure(line, index))));
  const upTo = (index: number): number => before[Math.max(0, Math.min(lines.length, index))] ?? 0;
  return ({ start, end }) => upTo(end) - upTo(start);
}
