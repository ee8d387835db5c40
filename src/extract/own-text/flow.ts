// The model judges each line alone. A text must not come out with holes where a line was short, or a link.
import { type Box, holds, inherit, type Line, type Outline, summing } from '../outline.ts';
import { isMain } from '../tree.ts';
import { isDateLine } from './furniture.ts';
import { endsSentence, linkedOf } from './measures.ts';

/** The elements of a text itself. Any other box may be a part that a site has put into the text. */
const TEXT_TAGS = /^(p|h\d|[uod]l|li|d[td]|pre|code|blockquote|table|caption|thead|tbody|tfoot|tr|details|summary)$/;
/** Samples, tables and definitions belong to the text that they stand in, unless they are nearly all links. */
const DATA_TAGS = new Set(['pre', 'table', 'dl']);
const MAX_LINKED_SHARE = 0.8;
/** In letters outside of links. */
const MIN_SENTENCE = 30;
/** The body of the text holds this share of all that is kept. */
const BODY_SHARE = 0.9;
/** A box, or a kind of box, is text if this share of what it holds is kept. */
const TEXT_SHARE = 0.7;

/** The lines that are `likely`, together with the page's title and those that are part of the same flow of text. */
export function closeGaps(outline: Outline, likely: boolean[], title: number): boolean[] {
  const { lines } = outline;
  const body = findBody(outline, likely);
  const isText = findText(outline, likely, body);
  const inBody = (index: number): boolean => holds(body, index);

  const kept = lines.map((line, index) => likely[index] === true || (inBody(index) && isText(line)));
  if (lines[title]?.block.level) kept[title] = true;
  keepHeadings(lines, kept, body);
  return lines.map((line, index) => {
    if (kept[index] || !inBody(index) || isDateLine(line)) return kept[index] === true;
    const [follows, precedes] = [kept[index - 1] === true, kept[index + 1] === true];
    if (line.size - linkedOf(line) >= MIN_SENTENCE && endsSentence(line)) return follows || precedes;
    return 2 * linkedOf(line) < line.size && follows && (precedes || lines[index - 1]?.block.level !== undefined);
  });
}

/** The widest box around the likely lines that has little else to say, but no wider than `main` or an article. */
function findBody({ lines, boxes }: Outline, likely: boolean[]): Box {
  const unlinked = (line: Line): number => line.size - linkedOf(line);
  const sizeOf = summing(lines, unlinked);
  const likelyIn = summing(lines, (line, index) => (likely[index] ? unlinked(line) : 0));
  const all = likelyIn({ start: 0, end: lines.length });
  const around = boxes.filter(
    (box) => box.depth === 0 || (box.end - box.start > 1 && likelyIn(box) > BODY_SHARE * all),
  );
  const main = around.findLastIndex(({ element }) => isMain(element) || element.tag === 'article');
  return around
    .slice(Math.max(0, main))
    .reduce((outer, inner) => (likelyIn(outer) >= TEXT_SHARE * sizeOf(outer) ? outer : inner));
}

/** Tells the lines of the body that are data, or that stand in a kind of box whose other lines are likely. */
function findText(outline: Outline, likely: boolean[], body: Box): (line: Line) => boolean {
  const { lines } = outline;
  const sizeOf = summing(lines, ({ size }) => size);
  const linkedIn = summing(lines, linkedOf);
  const isData = inherit<boolean>(outline, (box, outer) =>
    DATA_TAGS.has(box.element.tag) && box.depth > body.depth
      ? linkedIn(box) < MAX_LINKED_SHARE * sizeOf(box)
      : outer === true,
  );
  const kindOf = inherit<string>(outline, ({ element: { tag, attrs } }, outer = '') => {
    if (TEXT_TAGS.test(tag)) return outer;
    // A bare `div` says nothing, so it is told by the box around it.
    return tag === 'div' && !attrs.class ? `${outer} >` : `${tag} ${attrs.class ?? ''}`;
  });
  const surplus = new Map<string, number>();
  for (const [index, { box, size }] of lines.entries()) {
    const change = holds(body, index) ? size * (Number(likely[index]) - TEXT_SHARE) : 0;
    surplus.set(kindOf(box), (surplus.get(kindOf(box)) ?? 0) + change);
  }
  return ({ box }) => isData(box) || (surplus.get(kindOf(box)) ?? 0) > 0;
}

/** A heading in the body is kept if any of its section is. */
function keepHeadings(lines: Line[], kept: boolean[], body: Box): void {
  let open: { index: number; level: number }[] = [];
  for (const [index, { block }] of lines.entries()) {
    const { level } = block;
    if (level !== undefined) open = [...open.filter((heading) => heading.level < level), { index, level }];
    if (kept[index]) for (const heading of open) kept[heading.index] ||= holds(body, heading.index);
  }
}
