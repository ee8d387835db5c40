import type { Line, Page } from './lines.ts';
import { isLarge } from './paragraphs.ts';

/** The share of a page's height, at its top and at its foot, in which a header or a footer may stand. */
const MARGIN = 0.2;
/** A header or a footer has no more lines than this. */
const MAX_LINES = 4;
/** Left and right pages may differ, so a line is compared with those of two pages on either side. */
const NEARBY = [-2, -1, 1, 2];
const PAGE_NUMBER = /\d{1,5}|(?<![\p{L}\d])[ivxl]{1,7}(?![\p{L}\d])/gu;
const MAX_NUMBERS = 8;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

/** A way in which a line may recur. Lines that recur have a `key` in common. `rest` is the line less its page number. */
interface Sign {
  key: string;
  rest: string;
}

/**
 * The lines of each page, without page numbers and with each running header or footer only where it first stands.
 * Those are the outermost lines, at a height where most lines recur on nearby pages, as they are or counting along.
 */
export function withoutRunningLines(pages: Page[], bodySize: number): Line[][] {
  const edges = pages.map((page) => edgesOf(page, bodySize));
  const recurring = findRecurring(edges.map((sides) => sides.flat()));
  const shown = new Set<string>();

  return pages.map(({ lines }, index) => {
    const running = new Set(edges[index]?.flatMap((side) => takeWhile(side, (line) => recurring.has(line))));
    // Without a body beside them, the lines are all that the page has to say.
    const isAll = running.size === lines.length;
    return lines.flatMap((line) => {
      const text = running.has(line) ? recurring.get(line) : undefined;
      if (text === undefined) return line;
      if (!/\p{L}/u.test(text)) return [];
      if (shown.has(text) && !isAll) return [];
      shown.add(text);
      return { ...line, isRunning: true };
    });
  });
}

/** The lines at the top and those at the foot, each from the edge inwards. */
function edgesOf({ lines, height }: Page, bodySize: number): Line[][] {
  const downwards = lines.filter(({ angle }) => angle === 0).sort((a, b) => a.baseline - b.baseline);
  const top = downwards.filter(({ baseline }) => baseline < MARGIN * height);
  const foot = downwards.filter(({ baseline }) => baseline > (1 - MARGIN) * height).reverse();
  // A heading that counts along, such as "Step 2" on a slide, is the page's own.
  return [top, foot].map((side) => side.slice(0, MAX_LINES).filter((line) => !isLarge(line, bodySize)));
}

/** The lines that recur, each with its text less the page number. */
function findRecurring(pages: Line[][]): Map<Line, string> {
  const keys = pages.map(
    (lines, index) => new Set(lines.flatMap((line) => signsOf(line, index).map(({ key }) => key))),
  );
  const recurring = new Map<Line, string>();
  /** By height: how many more of its lines recur than do not. */
  const majority = new Map<number, number>();
  for (const [index, lines] of pages.entries()) {
    for (const line of lines) {
      const sign = signsOf(line, index).find(({ key }) => NEARBY.some((step) => keys[index + step]?.has(key)));
      if (sign) recurring.set(line, sign.rest);
      majority.set(heightOf(line), (majority.get(heightOf(line)) ?? 0) + (sign ? 1 : -1));
    }
  }
  return new Map([...recurring].filter(([line]) => (majority.get(heightOf(line)) ?? 0) > 0));
}

function signsOf(line: Line, pageIndex: number): Sign[] {
  const { text } = line;
  const numbers = [...text.matchAll(PAGE_NUMBER)];
  const counted = (numbers.length > MAX_NUMBERS ? [] : numbers).map(({ 0: number, index }) => {
    const [before, after] = [text.slice(0, index), text.slice(index + number.length)];
    const rest = (before + after).trim();
    // A number that stands apart at either end counts along whatever the rest says, as beside a chapter's name.
    const standsApart = line.hasGap && (before === '' || after === '');
    return { key: `${heightOf(line)} ${numberOf(number) - pageIndex} ${standsApart ? '' : rest}`, rest };
  });
  return [...counted, { key: `${heightOf(line)} = ${text}`, rest: text }];
}

function heightOf({ baseline }: Line): number {
  return Math.round(baseline);
}

function numberOf(numeral: string): number {
  if (/\d/.test(numeral)) return Number(numeral);
  const values = Array.from(numeral, (letter) => ROMAN[letter] ?? 0);
  return values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0);
}

function takeWhile<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const end = items.findIndex((item) => !test(item));
  return end < 0 ? items : items.slice(0, end);
}
