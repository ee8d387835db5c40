// What the model knows of a line. After any change here, `npm run train` has to make the model anew.
import { type Box, holds, inherit, type Line, type Outline, summing } from '../outline.ts';
import { findAlike, findCore, findTitle, groupsAround } from './landmarks.ts';
import { endsSentence, linkedOf, Measures, type PageHead, SAMPLE_CHARS } from './measures.ts';

/** The kinds of element that a line may stand in. */
const CONTAINERS = 'main article section aside header footer form li dl table figure blockquote pre details'.split(' ');
/** The value of a container or a name that no box around the line has. Otherwise it is that box's share of the page. */
const ABSENT = 2;
/** How many lines before and after a line are its neighbourhood. */
const NEAR = 6;
const CUT_OFF = /(…|\.\.\.)[^.]*$/;

/** Gives the features of a line, with those of the class names first. The one array is filled anew on every call. */
export function describeLines(
  outline: Outline,
  head: PageHead,
  names: string[],
): (line: Line, index: number) => Float32Array {
  const { lines } = outline;
  const measures = new Measures(lines, head);
  const surroundingsOf = describeSurroundings(outline, measures, names);
  const positionOf = describePosition(outline, measures, findTitle(lines, head.title));

  let row: Float32Array | undefined;
  return (line, index) => {
    const groups = [
      describeLine(line, index, measures),
      describeNeighbours(lines, index, measures),
      ...positionOf(line, index),
    ];
    let at = names.length + CONTAINERS.length;
    row ??= new Float32Array(at + groups.flat().length);
    row.fill(ABSENT, 0, at);
    for (const [feature, share] of surroundingsOf(line.box)) row[feature] = share;
    for (const group of groups) for (const value of group) row[at++] = value;
    return row;
  };
}

/** The words in an element's classes and role. Its id is left out, since a section's id is made of its heading. */
export function namesOf({ element: { tag, attrs } }: Box): string[] {
  if (tag === 'html' || tag === 'body') return [];
  const names = `${attrs.class ?? ''} ${attrs.role ?? ''} ${attrs.itemprop ?? ''}`;
  return names.match(/[A-Z]?[a-z]{2,}/g)?.map((name) => name.toLowerCase().replace(/(?<=...)s$/, '')) ?? [];
}

/** For a box: the features of the names and containers that it stands in. */
function describeSurroundings(
  outline: Outline,
  { size, total }: Measures,
  names: string[],
): (box: Box) => Map<number, number> {
  const features = new Map([...names, ...CONTAINERS.map((tag) => `<${tag}>`)].map((name, index) => [name, index]));
  const featuresByLook = new Map<string, number[]>();
  return inherit<Map<number, number>>(outline, (box, outer = new Map()) => {
    const { tag, attrs } = box.element;
    const look = `${tag} ${attrs.class} ${attrs.role} ${attrs.itemprop}`;
    const own =
      featuresByLook.get(look) ??
      [...namesOf(box), `<${attrs.role === 'main' ? 'main' : tag}>`].flatMap((name) => features.get(name) ?? []);
    featuresByLook.set(look, own);
    const shares = own.length === 0 ? outer : new Map(outer);
    for (const feature of own) shares.set(feature, size(box) / total);
    return shares;
  });
}

function describeLine(line: Line, index: number, { copies, topicality }: Measures): number[] {
  const { block, size, sizes } = line;
  const start = block.text.slice(0, SAMPLE_CHARS);
  const whole = size || 1;
  return [
    size,
    sizes.link / whole,
    sizes.jump / whole,
    sizes.button / whole,
    sizes.field / whole,
    sizes.code / whole,
    sizes.time / whole,
    line.targets,
    line.pictures,
    block.level ?? 0,
    (start.match(/\p{N}/gu)?.length ?? 0) / start.length,
    (start.match(/\p{Lu}/gu)?.length ?? 0) / start.length,
    Number(line.box.element.tag === 'p'),
    Number(endsSentence(line)),
    Number(CUT_OFF.test(block.text.slice(-20))),
    Number(/\p{Sc}/u.test(start)),
    Number(start.includes('©')),
    copies[index] ?? 0,
    topicality[index] ?? 0,
  ];
}

function describeNeighbours(lines: Line[], index: number, { size, linked, prose }: Measures): number[] {
  const values: number[] = [];
  for (const near of [lines[index - 1], lines[index + 1]])
    values.push(near?.size ?? -1, near ? linkedOf(near) / (near.size || 1) : -1, near?.block.level ?? 0);
  for (const start of [index - NEAR, index + 1]) {
    const range = { start, end: start + NEAR };
    values.push(size(range), linked(range) / (size(range) || 1), prose(range));
  }
  return values;
}

/** Where a line stands in relation to the page's title and its core, and what the boxes around it hold. */
function describePosition(
  outline: Outline,
  measures: Measures,
  title: number,
): (line: Line, index: number) => number[][] {
  const { lines } = outline;
  const { size, prose, total } = measures;
  const all = { start: 0, end: lines.length };
  const core = findCore(outline);
  const titleDepth = lines[title]?.box.depth ?? 0;
  const alikeOf = findAlike(outline);
  // The outermost box around a line that is apart from the core, and the outermost that is apart from the title.
  const offCoreOf = inherit<Box | undefined>(
    outline,
    (box, outer) => outer ?? (box.end <= core.start || box.start >= core.end ? box : undefined),
  );
  const offTitleOf = inherit<Box | undefined>(outline, (box, outer) => outer ?? (holds(box, title) ? undefined : box));
  const inMain = summing(lines, ({ block, size }) => (block.outside ? 0 : size))(all);
  const page = [inMain / total, Number(holds(core, title)), ...measures.summaryOf(all), ...measures.summaryOf(core)];

  return (line, index) => {
    const [offCore, offTitle, alike] = [offCoreOf(line.box), offTitleOf(line.box), alikeOf(line.box)];
    const [inner, middle, outer] = groupsAround(line);
    const position = [
      size({ start: 0, end: index }) / total,
      prose({ start: 0, end: index }) / (prose(all) || 1),
      prose({ start: index + 1, end: all.end }),
      index - title,
      prose({ start: title, end: index }),
      index < core.start ? index - core.start : Math.max(0, index + 1 - core.end),
      line.box.depth - core.depth,
      offCore ? core.depth - offCore.depth : -9,
      offTitle ? titleDepth - offTitle.depth : -9,
      offTitle?.parent ? size(offTitle.parent) / total : 0,
      alike.total.size / total,
      alike.total.lines,
      alike.cards,
      alike.card ? size(alike.card) : 0,
    ];
    const boxes = [offCore, offTitle, alike.card?.parent, inner, middle, outer];
    return [position, page, ...boxes.map((box) => measures.summaryOf(box))];
  };
}
