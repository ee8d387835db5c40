// What a page's structure alone shows to be no part of its text, however small the page is.
import { type Box, holds, inherit, type Line, type Outline, type Range, summing } from '../outline.ts';

/** Sizes in letters: of a button's label, of a line that only gives a date, and of a bar, a footer or a notice. */
const MAX_SIZE = { label: 25, dateLine: 80, bar: 300 };
const MIN_ARTICLE_LINES = 15;
/** A link that is all of such an element is still a part of the text. */
const TEXT_TAGS = new Set(['p', 'dd', 'dt', 'tr']);

/** The indexes of the lines that are controls, navigation or the date of the page's last change. */
export function findFurniture(outline: Outline): Set<number> {
  const { lines } = outline;
  const found = new Set<number>();
  for (const [index, line] of lines.entries()) if (isControl(line)) found.add(index);
  for (const { start, end } of [...bars(outline), ...beforeTitle(outline)])
    for (let index = start; index < end; index++) found.add(index);

  const hasMain = lines.some(({ block }) => !block.outside);
  const last = lines.findLastIndex(({ block }, index) => !found.has(index) && !(hasMain && block.outside));
  const [beforeLast, lastLine] = [lines[last - 1], lines[last]];
  // On a short page, a date without markup may well be its data.
  const isStamp = lastLine && isDateLine(lastLine) && (lastLine.sizes.time > 0 || last >= MIN_ARTICLE_LINES);
  if (isStamp && !(beforeLast && isDateLine(beforeLast))) found.add(last);
  return found;
}

export function isDateLine({ block, box, size, sizes }: Line): boolean {
  const hasDate =
    sizes.time > 0 || (/(?<!\d)(19|20)\d\d(?!\d)/.test(block.text) && /(?<!\d)\d\d?(?!\d)/.test(block.text));
  return (
    hasDate && size <= MAX_SIZE.dateLine && block.level === undefined && !['li', 'tr', 'pre'].includes(box.element.tag)
  );
}

/** "Copy", "Skip to content", or an entry of the page's own table of contents. */
function isControl({ block, box, size, sizes, targets }: Line): boolean {
  if (block.level !== undefined) return false;
  if (size === 0) return targets > 0;
  if (sizes.jump === size) return !TEXT_TAGS.has(box.element.tag);
  return sizes.button === size && size <= MAX_SIZE.label * Math.max(1, targets);
}

/** The bars that turn the page, the footers of articles, and the notices beside `main` that ask for an answer. */
function bars(outline: Outline): Box[] {
  const { lines, boxes } = outline;
  const sizeOf = summing(lines, ({ size }) => size);
  const headingsIn = summing(lines, ({ block }) => Number(block.level !== undefined));
  const mainLinesIn = summing(lines, ({ block }) => Number(!block.outside));
  const buttonsIn = summing(lines, ({ sizes }) => Number(sizes.button > 0));
  const turnersIn = summing(lines, ({ turnsPage }) => Number(turnsPage));
  const textIn = summing(lines, ({ box, sizes, turnsPage }) =>
    Number(!turnsPage && sizes.text > 0 && box.element.tag !== 'tr'),
  );
  const all = { start: 0, end: lines.length };
  const isQuoted = inherit<boolean>(
    outline,
    ({ element: { tag } }, outer) => outer || tag === 'blockquote' || tag === 'figure',
  );

  return boxes.filter((box) => {
    if (sizeOf(box) > MAX_SIZE.bar || sizeOf(box) === sizeOf(all) || headingsIn(box) > 0) return false;
    if (turnersIn(box) > 0 && textIn(box) === 0) return true;
    if (box.element.tag === 'footer') return !isQuoted(box);
    return buttonsIn(box) > 0 && mainLinesIn(box) === 0 && mainLinesIn(all) > 0;
  });
}

/** Breadcrumbs, badges and banners: the few lines above the box that holds the title and most of the text. */
function beforeTitle({ lines, boxes }: Outline): Range[] {
  const title = lines.findIndex(({ block }) => block.level === 1);
  const sizeOf = summing(lines, ({ size }) => size);
  const rest = sizeOf({ start: title, end: lines.length });
  const text = boxes.findLast((box) => holds(box, title) && box.end - box.start > 1 && 2 * sizeOf(box) > rest);
  const before = { start: 0, end: text?.start ?? 0 };
  return sizeOf(before) <= MAX_SIZE.bar ? [before] : [];
}
