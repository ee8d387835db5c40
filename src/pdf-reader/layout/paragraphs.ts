import type { Paragraph } from '../../model/pdf.ts';
import { isSameSize, isUnspaced, type Line } from './lines.ts';

/** How much larger than the body's type that of a heading is. */
const HEADING_SIZE = 1.15;
const MAX_HEADING_CHARS = 200;
/** In font sizes: the step from line to line that is always close, and the one that never is, as in double spacing. */
const STEP = { close: 1.3, far: 2.6 };
/** In font sizes: the narrowest column in which text is taken to wrap. */
const MIN_COLUMN = 12;
const LIST_MARKER = /^(?:[•◦▪▫●○■□‣⁃∙・]|(?:[-–*]|\(?(?:\d{1,2}|[a-z])[.)]) )/;
/** The dots that lead to the page number in a table of contents. */
const LEADER = / ?(?:[.·] ?){5,}/g;

export function isLarge({ size }: Line, bodySize: number): boolean {
  return size >= HEADING_SIZE * bodySize;
}

/** Joins the lines of a page where they only wrap. */
export function paragraphsOf(lines: Line[], bodySize: number): Paragraph[] {
  return blocksOf(lines)
    .flatMap((block) => {
      const margin = block.reduce((end, line) => Math.max(end, line.end), Number.NEGATIVE_INFINITY);
      return split(block, (line, next) => !wraps(line, next, margin));
    })
    .flatMap((group) => {
      const joined = join(group);
      const text = joined.replace(LEADER, ' … ').trim();
      const isHeading =
        text === joined &&
        text.length <= MAX_HEADING_CHARS &&
        /\p{L}.*\p{L}/u.test(text) &&
        group.every((line) => isLarge(line, bodySize));
      return text === '' ? [] : { text, ...(isHeading && { headingSize: group[0]?.size }) };
    });
}

/** Runs of lines in one size that stand below each other, as closely as that size does on this page. */
function blocksOf(lines: Line[]): Line[][] {
  const closest = new Map<number, number>();
  for (const [at, line] of lines.entries()) {
    const step = stepBetween(line, lines[at + 1]);
    const size = Math.round(line.size);
    if (step >= 1) closest.set(size, Math.min(step, closest.get(size) ?? step));
  }
  return split(lines, (line, next) => {
    const usual = Math.max(STEP.close, 1.2 * (closest.get(Math.round(line.size)) ?? 0));
    return stepBetween(line, next) > Math.min(usual, STEP.far);
  });
}

/** In font sizes. It is infinite unless `next` is of the same kind and stands below `line`. */
function stepBetween(line: Line, next: Line | undefined): number {
  if (!next || next.angle !== line.angle || !isSameSize(line, next)) return Number.POSITIVE_INFINITY;
  const isBelow = next.baseline > line.baseline && next.start < line.end && next.end > line.start;
  return isBelow ? (next.baseline - line.baseline) / line.size : Number.POSITIVE_INFINITY;
}

/** Whether `line` ends only because the first word of `next` had no room before the margin. */
function wraps(line: Line, next: Line, margin: number): boolean {
  if (line.isMended) return true;
  if (line.isRunning || next.isRunning || next.hasGap || (line.isMonospace && next.isMonospace)) return false;
  if (LIST_MARKER.test(next.text) || line.text.search(LEADER) >= 0) return false;
  // Such short lines are a list or an address. Without spaces, though, a word may end anywhere.
  if (margin - line.start < MIN_COLUMN * line.size && !isUnspaced(next.text.charAt(0))) return false;
  const [word = ''] = isUnspaced(next.text.charAt(0)) ? next.text : next.text.split(' ', 1);
  const wordWidth = ((next.end - next.start) * word.length) / Math.max(1, next.text.length);
  // The width of the word is an estimate, and a space goes before it.
  return line.end + 1.2 * wordWidth + 1.5 * line.size > margin;
}

function join(lines: Line[]): string {
  const texts = lines.map(({ text }) => text).filter((text) => text !== '');
  return texts
    .map((text, at) => {
      const last = texts[at - 1]?.slice(-1);
      return last === undefined || (isUnspaced(last) && isUnspaced(text.charAt(0))) ? text : ` ${text}`;
    })
    .join('');
}

function split(lines: Line[], endsBetween: (line: Line, next: Line) => boolean): Line[][] {
  const groups: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    const previous = lines[at - 1];
    if (!previous || endsBetween(previous, line)) groups.push([line]);
    else groups.at(-1)?.push(line);
  }
  return groups;
}
