// The parts of a page by which a line's position is told.
import { type Box, inherit, type Line, type Outline } from '../outline.ts';
import { proseOf, shareIn, wordsOf } from './measures.ts';

/** This many like siblings with several lines each are cards, as teasers, comments and products are. */
const MIN_CARDS = 3;

/** The index of the heading that shares most with the page's title, or else of the first of the highest. */
export function findTitle(lines: Line[], title: string): number {
  const words = new Set(wordsOf(title));
  let best = { index: 0, score: 0 };
  for (const [index, { block }] of lines.entries()) {
    if (block.level === undefined) continue;
    const own = wordsOf(block.text);
    const likeness = shareIn(own, words) > 0.7 ? Math.min(1, own.length / words.size) : 0;
    const score = likeness + (block.level === 1 ? 1 : 0.3 / block.level);
    if (score > best.score) best = { index, score };
  }
  return best.index;
}

/** The box that has the most prose close below it. */
export function findCore({ lines, boxes }: Outline): Box {
  const scores = new Float64Array(boxes.length);
  for (const line of lines) {
    for (const [level, { index }] of groupsAround(line).entries())
      scores[index] = (scores[index] ?? 0) + proseOf(line) / 2 ** level;
  }
  return boxes.reduce((best, box) => ((scores[box.index] ?? 0) > (scores[best.index] ?? 0) ? box : best));
}

/** The three innermost boxes around a line that each hold more lines than the one before. */
export function groupsAround(line: Line): Box[] {
  const groups: Box[] = [];
  let lines = 1;
  for (let box: Box | undefined = line.box; box && groups.length < 3; box = box.parent) {
    if (box.end - box.start > lines) groups.push(box);
    lines = box.end - box.start;
  }
  return groups;
}

/** What is built like a box elsewhere on the page. */
export interface Alike {
  /** Of all lines whose boxes have the same tags and classes all the way up. */
  total: { size: number; lines: number };
  /** The card that it is part of, and how many there are. */
  card: Box | undefined;
  cards: number;
}

export function findAlike(outline: Outline): (box: Box) => Alike {
  const totals = new Map<string, Alike['total'] & { id: number }>();
  const siblings = new Map<string, number>();
  const totalOf = inherit<Alike['total'] & { id: number }>(outline, (box, outer) => {
    const path = `${outer?.id} ${box.element.tag} ${firstClassOf(box)}`;
    const total = totals.get(path) ?? { id: totals.size, size: 0, lines: 0 };
    totals.set(path, total);
    const family = `${box.parent?.index} ${total.id}`;
    if (box.end - box.start > 1) siblings.set(family, (siblings.get(family) ?? 0) + 1);
    return total;
  });
  for (const { box, size } of outline.lines) {
    totalOf(box).size += size;
    totalOf(box).lines += 1;
  }
  return inherit<Alike>(outline, (box, { card, cards } = { total: totalOf(box), card: undefined, cards: 0 }) => {
    const total = totalOf(box);
    const own = box.end - box.start > 1 ? (siblings.get(`${box.parent?.index} ${total.id}`) ?? 0) : 0;
    return own >= Math.max(MIN_CARDS, cards) ? { total, card: box, cards: own } : { total, card, cards };
  });
}

/** Without any number in it, as in `post-17`. */
export function firstClassOf({ element }: Box): string | undefined {
  return element.attrs.class && /^\s*([^\s\d]+)/.exec(element.attrs.class)?.[1];
}
