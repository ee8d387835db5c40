// The model judges each line alone. A text must not come out with holes where a line was short, or a link.
import { type Box, holds, inherit, type Line, type Outline, summing } from '../outline.ts';
import { linkedOf, proseOf } from './features.ts';

/** The elements of a text itself. Any other box may be a part that a site has put into the text. */
const TEXT_TAGS = new Set(
  'p h1 h2 h3 h4 h5 h6 ul ol li dl dt dd pre code blockquote table caption thead tbody tfoot tr details summary'.split(
    ' ',
  ),
);
/** Samples, tables and definitions are a part of the text that they stand in. */
const DATA_TAGS = new Set(['pre', 'table', 'dl']);
/** The body of the text holds this share of all that is kept. */
const BODY_SHARE = 0.9;
/** A box, or a kind of box, is text if this share of what it holds is kept. */
const TEXT_SHARE = Number(process.env.T ?? 0.7);

/** The lines that are kept, together with those that are part of the same flow of text. */
export function closeGaps(outline: Outline, kept: boolean[]): boolean[] {
  const { lines, boxes } = outline;
  const keptIn = summing(lines, ({ size }, index) => (kept[index] ? size : 0));
  const sizeOf = summing(lines, ({ size }) => size);
  const linkedIn = summing(lines, linkedOf);
  const allKept = keptIn({ start: 0, end: lines.length });
  const around = boxes.filter((box) => box.end - box.start > 1 && keptIn(box) > BODY_SHARE * allKept);
  const body = around.find((box) => keptIn(box) >= TEXT_SHARE * sizeOf(box)) ?? around.at(-1);
  if (!body) return kept;

  const kinds = inherit<string>(outline, (box, outer = '') => (TEXT_TAGS.has(box.element.tag) ? outer : kindOf(box)));
  const surplus = new Map<string | undefined, number>();
  for (const [index, { box, size }] of lines.entries()) {
    if (!holds(body, index)) continue;
    surplus.set(kinds.get(box), (surplus.get(kinds.get(box)) ?? 0) + (kept[index] ? size : 0) - TEXT_SHARE * size);
  }
  const isData = inherit<boolean>(outline, (box, outer) =>
    DATA_TAGS.has(box.element.tag) && box.depth > body.depth ? 2 * linkedIn(box) < sizeOf(box) : outer === true,
  );
  function isInFlow(line: Line, index: number): boolean {
    if (isData.get(line.box) || (surplus.get(kinds.get(line.box)) ?? 0) > 0) return true;
    const [follows, precedes] = [kept[index - 1] === true, kept[index + 1] === true];
    return proseOf(line) > 0 ? follows || precedes : follows && precedes && linkedOf(line) < line.size;
  }
  const closed = lines.map((line, index) => kept[index] === true || (holds(body, index) && isInFlow(line, index)));
  return withHeadings(lines, closed, body);
}

function kindOf({ element: { tag, attrs } }: Box): string {
  return `${tag} ${attrs.class ?? ''}`;
}

/** A heading in the body stays if any of its section does. A first heading may stand above the body. */
function withHeadings(lines: Line[], kept: boolean[], body: Box): boolean[] {
  const result = [...kept];
  let open: { index: number; level: number }[] = [];
  for (const [
    index,
    {
      block: { level },
    },
  ] of lines.entries()) {
    if (level !== undefined) open = [...open.filter((heading) => heading.level < level), { index, level }];
    if (!kept[index]) continue;
    for (const heading of open) result[heading.index] ||= heading.level === 1 || holds(body, heading.index);
  }
  return result;
}
