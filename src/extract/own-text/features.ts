// What the model knows of a line. Nothing here depends on the page's language.
import { type Box, holds, inherit, type Line, type Outline, summing } from '../outline.ts';

type Range = Pick<Box, 'start' | 'end'>;

/** The kinds of element that a line may stand in. Each is one feature. */
const CONTAINERS = [
  'main',
  'article',
  'section',
  'aside',
  'header',
  'footer',
  'form',
  'li',
  'dl',
  'table',
  'figure',
  'blockquote',
  'pre',
  'details',
  'p',
];
/** How many of the boxes around a line are described, from the inside out. */
const LEVELS = 3;
/** A line of this size is prose, as far as it is not linked. */
const MIN_PROSE = 60;
const SENTENCE_END = /\p{Sentence_Terminal}["'\p{Pf}\p{Pe}]?$/u;
const CUT_OFF = /(…|\.\.\.)\]?[^.]{0,20}$/;

export interface PageHead {
  title: string;
  description: string;
}

/** Describes the lines of one page, each as a row of numbers. */
export class LineFeatures {
  readonly #outline: Outline;
  readonly #size;
  readonly #linked;
  readonly #prose;
  readonly #headings;
  readonly #pictures;
  readonly #controls;
  readonly #code;
  readonly #sentences;
  readonly #repeats;
  readonly #topical;
  readonly #total: number;
  readonly #counts = new Map<string, number>();
  readonly #topics: Map<Line, number>;
  /** The line that is most likely the page's title, and the box with the most prose. */
  readonly #title: number;
  readonly #core: Box;
  /** For each box, the nearest box around it that holds more lines. */
  readonly #wider: Map<Box, Box | undefined>;
  readonly #containers: Map<Box, (Box | undefined)[]>;
  readonly #alike: Map<Box, Alike>;
  readonly #offCore: Map<Box, Box | undefined>;
  readonly #offTitle: Map<Box, Box | undefined>;
  readonly #page: number[];
  readonly #described = new Map<Box | undefined, number[]>();

  constructor(outline: Outline, head: PageHead) {
    const { lines } = outline;
    this.#outline = outline;
    for (const { block } of lines) this.#counts.set(block.text, (this.#counts.get(block.text) ?? 0) + 1);
    const topic = new Set(wordsOf(`${head.title} ${head.description}`));
    this.#topics = new Map(lines.map((line) => [line, shareIn(wordsOf(line.block.text), topic)]));
    this.#size = summing(lines, ({ size }) => size);
    this.#linked = summing(lines, linkedOf);
    this.#prose = summing(lines, proseOf);
    this.#headings = summing(lines, ({ block }) => Number(block.level !== undefined));
    this.#pictures = summing(lines, ({ pictures }) => pictures);
    this.#controls = summing(lines, ({ fields, sizes }) => fields + Number(sizes.button > 0));
    this.#code = summing(lines, ({ sizes }) => sizes.code);
    this.#sentences = summing(lines, ({ block }) => Number(SENTENCE_END.test(block.text)));
    this.#repeats = summing(lines, ({ block, size }) => ((this.#counts.get(block.text) ?? 0) > 1 ? size : 0));
    this.#topical = summing(lines, (line) => line.size * (this.#topics.get(line) ?? 0));
    const all = { start: 0, end: lines.length };
    this.#total = this.#size(all) || 1;

    this.#title = titleLine(lines, head.title);
    this.#wider = inherit(outline, (box, outer) => (box.parent && isWider(box.parent, box) ? box.parent : outer));
    this.#core = coreOf(outline, this.#wider);
    this.#containers = inherit(outline, (box, outer) => {
      const at = CONTAINERS.indexOf(box.element.attrs.role === 'main' ? 'main' : box.element.tag);
      const around = outer ?? CONTAINERS.map(() => undefined);
      return at < 0 ? around : around.with(at, box);
    });
    this.#alike = groupAlike(outline, this.#size);
    const core = this.#core;
    this.#offCore = inherit(
      outline,
      (box, outer) => outer ?? (box.end <= core.start || box.start >= core.end ? box : undefined),
    );
    this.#offTitle = inherit(outline, (box, outer) => outer ?? (holds(box, this.#title) ? undefined : box));
    const inMain = summing(lines, ({ block, size }) => (block.outside ? 0 : size))(all);
    this.#page = [
      this.#total,
      inMain / this.#total,
      ...this.#describe(all).slice(2),
      ...this.#describe(core),
      Number(holds(core, this.#title)),
    ];
  }

  rowOf(line: Line, index: number): number[] {
    const { block, box, size, sizes } = line;
    const { lines } = this.#outline;
    const core = this.#core;
    const title = this.#title;
    const alike = this.#alike.get(box);
    const offCore = this.#offCore.get(box);
    const offTitle = this.#offTitle.get(box);
    const before = { start: 0, end: index };
    const row = [
      size,
      ...[sizes.link, sizes.jump, sizes.button, sizes.field, sizes.code, sizes.time].map((part) => part / (size || 1)),
      line.targets,
      line.pictures,
      block.level ?? 0,
      block.text.replace(/\P{N}+/gu, '').length / block.text.length,
      block.text.replace(/\P{Lu}+/gu, '').length / block.text.length,
      Number(SENTENCE_END.test(block.text)),
      Number(CUT_OFF.test(block.text.slice(-30))),
      Number(/\p{Sc}/u.test(block.text)),
      Number(/[©®]/.test(block.text)),
      this.#counts.get(block.text) ?? 0,
      this.#topics.get(line) ?? 0,
      this.#size(before) / this.#total,
      this.#prose(before) / (this.#prose({ start: 0, end: lines.length }) || 1),
      this.#prose({ start: index + 1, end: lines.length }),
      index - title,
      this.#prose({ start: title, end: index }),
      index < core.start ? index - core.start : Math.max(0, index + 1 - core.end),
      box.depth - core.depth,
      offCore ? core.depth - offCore.depth : -9,
      offTitle ? (lines[title]?.box.depth ?? 0) - offTitle.depth : -9,
      (alike?.size ?? 0) / this.#total,
      alike?.lines ?? 0,
      alike?.cards ?? 0,
      alike?.card ? alike.card.end - alike.card.start : 0,
      alike?.card ? this.#size(alike.card) : 0,
      ...this.#page,
      ...this.#describeBox(offCore),
      ...this.#describeBox(offTitle),
      ...this.#describeBox(offTitle?.parent).slice(0, 4),
      ...this.#describeBox(alike?.card?.parent),
    ];
    for (const container of this.#containers.get(box) ?? []) row.push(container ? this.shareOf(container) : -1);
    for (const near of [lines[index - 1], lines[index + 1]])
      row.push(near?.size ?? -1, near ? linkedOf(near) / (near.size || 1) : -1, near?.block.level ?? 0);
    for (const range of [
      { start: index - 6, end: index },
      { start: index + 1, end: index + 7 },
    ])
      row.push(this.#size(range), this.#linked(range) / (this.#size(range) || 1), this.#prose(range));
    let around = box.end - box.start > 1 ? box : this.#wider.get(box);
    for (let level = 0; level < LEVELS; level++, around = around && this.#wider.get(around))
      row.push(...this.#describeBox(around));
    return row;
  }

  /** How much of the page's text a box holds. */
  shareOf(box: Box): number {
    return this.#size(box) / this.#total;
  }

  #describeBox(box: Box | undefined): number[] {
    const described = this.#described.get(box) ?? this.#describe(box ?? { start: 0, end: 0 });
    this.#described.set(box, described);
    return described;
  }

  #describe(range: Range): number[] {
    const size = this.#size(range);
    const lines = Math.min(range.end, this.#outline.lines.length) - range.start;
    return [
      size / this.#total,
      size,
      ...[this.#linked, this.#prose, this.#code, this.#repeats, this.#topical].map((sum) => sum(range) / (size || 1)),
      ...[this.#size, this.#headings, this.#pictures, this.#controls, this.#sentences].map(
        (sum) => sum(range) / (lines || 1),
      ),
    ];
  }
}

export function linkedOf({ sizes }: Line): number {
  return sizes.link + sizes.jump;
}

export function proseOf(line: Line): number {
  const unlinked = line.size - linkedOf(line);
  return unlinked >= MIN_PROSE ? unlinked : 0;
}

function isWider(outer: Box, inner: Box): boolean {
  return outer.end - outer.start > inner.end - inner.start;
}

/** Short words are mostly a language's commonest, which say nothing of a topic. */
function wordsOf(text: string): string[] {
  return (
    text
      .slice(0, 600)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{4,}/gu) ?? []
  );
}

function shareIn(words: string[], others: Set<string>): number {
  return words.filter((word) => others.has(word)).length / (words.length || 1);
}

/** The heading that shares most with the page's title, or else the first of the highest. */
function titleLine(lines: Line[], title: string): number {
  const words = new Set(wordsOf(title));
  let best = { index: 0, score: 0 };
  for (const [index, { block }] of lines.entries()) {
    if (block.level === undefined) continue;
    const own = wordsOf(block.text);
    const shared = shareIn(own, words);
    const score =
      (block.level === 1 ? 1 : 0.3 / block.level) + (shared > 0.7 ? Math.min(1, own.length / words.size) : 0);
    if (score > best.score) best = { index, score };
  }
  return best.index;
}

/** The box that has the most prose close below it. */
function coreOf({ lines, boxes }: Outline, wider: Map<Box, Box | undefined>): Box {
  const scores = new Map<Box, number>();
  for (const line of lines) {
    let box = line.box.end - line.box.start > 1 ? line.box : wider.get(line.box);
    for (let weight = 1; box && weight > 0.2; weight /= 2, box = wider.get(box))
      scores.set(box, (scores.get(box) ?? 0) + weight * proseOf(line));
  }
  return boxes.reduce((best, box) => ((scores.get(box) ?? 0) > (scores.get(best) ?? 0) ? box : best));
}

/** What is built like a box elsewhere on the page. */
interface Alike {
  /** The size and the number of the lines whose boxes have the same tags and classes all the way up. */
  size: number;
  lines: number;
  /** The outermost box around it that is one of several like siblings with several lines each, and how many those are. */
  card: Box | undefined;
  cards: number;
}

function groupAlike(outline: Outline, sizeOf: (range: Range) => number): Map<Box, Alike> {
  const ids = new Map<string, number>();
  const siblings = new Map<Box | undefined, Map<number, number>>();
  const paths = inherit<number>(outline, (box, outer) => {
    const { tag, attrs } = box.element;
    const name = `${outer} ${tag} ${/^\s*[^\s\d]*/.exec(attrs.class ?? '')?.[0]}`;
    const id = ids.get(name) ?? ids.size;
    ids.set(name, id);
    const counts = siblings.get(box.parent) ?? new Map<number, number>();
    if (box.end - box.start > 1) siblings.set(box.parent, counts.set(id, (counts.get(id) ?? 0) + 1));
    return id;
  });
  const totals = Array.from(ids, () => ({ size: 0, lines: 0 }));
  for (const [start, { box }] of outline.lines.entries()) {
    const total = totals[paths.get(box) ?? 0];
    if (total) Object.assign(total, { size: total.size + sizeOf({ start, end: start + 1 }), lines: total.lines + 1 });
  }
  return inherit<Alike>(outline, (box, outer) => {
    const path = paths.get(box) ?? 0;
    const cards = siblings.get(box.parent)?.get(path) ?? 0;
    const card =
      cards >= 3 && cards >= (outer?.cards ?? 0)
        ? { card: box, cards }
        : { card: outer?.card, cards: outer?.cards ?? 0 };
    return { size: 0, lines: 0, ...totals[path], ...card };
  });
}

/** The words in an element's class names and roles. Its id is left out, since a section's id is made of its heading. */
export function namesOf({ element: { tag, attrs } }: Box): string[] {
  if (tag === 'html' || tag === 'body') return [];
  const names = `${attrs.class ?? ''} ${attrs.role ?? ''} ${attrs.itemprop ?? ''}`;
  return names.match(/[A-Z]?[a-z]{2,}/g)?.map((name) => name.toLowerCase().replace(/(?<=...)s$/, '')) ?? [];
}
