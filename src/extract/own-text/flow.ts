// The model judges each line alone. A text must not come out with holes where a line was short, or a link.
import { type Box, holds, inherit, type Line, type Outline, summing } from '../outline.ts';
import { isMain } from '../tree.ts';
import { isDateLine } from './furniture.ts';
import { findTitle, groupsAround } from './landmarks.ts';
import { endsSentence, linkedOf, unlinkedOf } from './measures.ts';

/** The elements of a text itself. Any other box may be a part that a site has put into the text. */
const TEXT_TAGS = /^(p|h\d|[uod]l|li|d[td]|pre|code|blockquote|table|caption|thead|tbody|tfoot|tr|details|summary)$/;
/** Samples, tables and definitions belong to the text that they stand in, unless they are nearly all links. */
const DATA_TAGS = new Set(['pre', 'table', 'dl']);
const MAX_LINKED_SHARE = 0.8;
/** In letters outside of links. */
const MIN_SENTENCE = 30;
const MIN_SECTIONS = 3;
/** The body of the text holds this share of all that is kept. */
const BODY_SHARE = 0.9;
/** A box, or a kind of box, is text if this share of what it holds is kept. */
const TEXT_SHARE = 0.7;

/** The lines that are `likely`, together with the page's title and those that are part of the same flow of text. */
export function closeGaps(outline: Outline, likely: boolean[], pageTitle: string): boolean[] {
  const { lines } = outline;
  const title = findTitle(lines, pageTitle);
  const top = lines.findIndex(({ block }) => block.level === 1);
  const body = findBody(outline, likely);
  const [isText, isInWhole] = [findText(outline, likely, body), findWholes(outline, likely, body)];

  const kept = lines.map(
    (line, index) =>
      likely[index] === true ||
      (holds(body, index) && (isText(line) || isInWhole(line))) ||
      repeatsTitle(line, pageTitle),
  );
  if (lines[title]?.block.level) kept[title] = true;
  keepHeadings(lines, kept, body);
  return lines.map((line, index) => {
    if (kept[index] || isDateLine(line)) return kept[index] === true;
    const isSummary = isSentenceLong(line) && [title, top].some((at) => kept[at] && index > at && index <= at + 2);
    return isSummary || (holds(body, index) && continuesText(line, index, lines, kept));
  });
}

/** Whether a line reads on from the kept line before it, or leads into the one after. */
function continuesText(line: Line, index: number, lines: Line[], kept: boolean[]): boolean {
  const previous = kept[index - 1] ? lines[index - 1]?.block : undefined;
  const leadsIn = kept[index + 1] === true;
  if (isSentenceLong(line) && endsSentence(line)) return previous !== undefined || leadsIn;
  // A link belongs to the text if that announces it, or if it spells out its address.
  if (2 * linkedOf(line) >= line.size)
    return previous !== undefined && (/[:：]$/.test(previous.text) || line.block.text.includes('://'));
  const isCaption = groupsAround(line)[0]?.start === index;
  return previous?.level !== undefined || (leadsIn && (previous !== undefined || isCaption));
}

function isSentenceLong(line: Line): boolean {
  return unlinkedOf(line) >= MIN_SENTENCE;
}

/** Not every site puts a page's name in a heading. */
function repeatsTitle(line: Line, pageTitle: string): boolean {
  const { text } = line.block;
  return linkedOf(line) === 0 && 2 * text.length >= pageTitle.length && pageTitle.includes(text);
}

/** The widest box around the likely lines that has little else to say, but no wider than `main` or an article. */
function findBody({ lines, boxes }: Outline, likely: boolean[]): Box {
  const sizeOf = summing(lines, unlinkedOf);
  const likelyIn = summing(lines, (line, index) => (likely[index] ? unlinkedOf(line) : 0));
  const all = likelyIn({ start: 0, end: lines.length });
  const around = boxes.filter(
    (box) => box.depth === 0 || (box.end - box.start > 1 && likelyIn(box) > BODY_SHARE * all),
  );
  const main = around.findLastIndex(({ element }) => isMain(element) || element.tag === 'article');
  return around
    .slice(Math.max(0, main))
    .reduce((outer, inner) => (likelyIn(outer) >= TEXT_SHARE * sizeOf(outer) ? outer : inner));
}

/** Tells the lines of the body that are data, an article's plain markup, or in a kind of box whose other lines are likely. */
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
  const isPlain = inherit<boolean>(outline, ({ element, index }, outer = false) =>
    index === body.index
      ? isMain(element) || element.tag === 'article'
      : outer && TEXT_TAGS.test(element.tag) && !element.attrs.class,
  );
  const surplus = new Map<string, number>();
  for (const [index, { box, size }] of lines.entries()) {
    const change = holds(body, index) ? size * (Number(likely[index]) - TEXT_SHARE) : 0;
    surplus.set(kindOf(box), (surplus.get(kindOf(box)) ?? 0) + change);
  }
  return ({ box }) => isData(box) || isPlain(box) || (surplus.get(kindOf(box)) ?? 0) > 0;
}

/**
 * Tells the lines of a list that is mostly likely, and those of a section whose like siblings mostly are. The model
 * takes the last sections of a very long text for comments.
 */
function findWholes(outline: Outline, likely: boolean[], body: Box): (line: Line) => boolean {
  const { lines, boxes } = outline;
  const sizeOf = summing(lines, ({ size }) => size);
  const linkedIn = summing(lines, linkedOf);
  const likelyIn = summing(lines, ({ size }, index) => (likely[index] ? size : 0));
  const familyOf = ({ parent, element, start, end }: Box): string | undefined => {
    const level = end - start > 1 ? lines[start]?.block.level : undefined;
    return level === undefined ? undefined : `${parent?.index} ${level} ${element.tag} ${element.attrs.class}`;
  };
  const families = new Map<string | undefined, { sections: number; surplus: number }>();
  for (const box of boxes) {
    const { sections = 0, surplus = 0 } = families.get(familyOf(box)) ?? {};
    families.set(familyOf(box), {
      sections: sections + 1,
      surplus: surplus + likelyIn(box) - TEXT_SHARE * sizeOf(box),
    });
  }
  families.delete(undefined);

  const isInSection = inherit<boolean>(outline, (box, outer = false) => {
    const { sections = 0, surplus = 0 } = families.get(familyOf(box)) ?? {};
    return (
      outer || (box.depth > body.depth && sections >= MIN_SECTIONS && surplus > 0 && 2 * linkedIn(box) < sizeOf(box))
    );
  });
  const isInList = inherit<boolean>(outline, (box, outer = false) =>
    /^[uo]l$/.test(box.element.tag) ? 2 * likelyIn(box) > sizeOf(box) : outer && TEXT_TAGS.test(box.element.tag),
  );
  return (line) => isInList(line.box) || (isInSection(line.box) && line.sizes.button === 0);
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
