import { asHtml, type Passage } from '../../../model/docsearch.ts';
import type { PageDocument } from '../../../model/document.ts';
import { partSpans } from '../records.ts';

/** A search box is sent each hit's whole text at every keystroke, so a long section takes several records. */
const POSITIONS = 3000;

/** The passages of a page that no selectors describe: `lvl0` is its title, and `h1` to `h6` are `lvl1` to `lvl6`. */
export function passagesOf({ title, url, content, sections, secondary = '' }: PageDocument): Passage[] {
  const name = asHtml(title || url);
  const passages: Passage[] = [];
  const top = [name, asHtml(sections.find(({ level }) => level === 1)?.heading ?? '') || name];
  let trail: Passage['trail'] = top;
  let anchor = '';

  function addText(start: number, end: number | undefined): void {
    for (const piece of piecesOf(content.slice(start, end))) passages.push({ trail, content: piece, anchor });
  }

  if (!sections.some(({ level }) => level === 1)) passages.push({ trail, level: 1, anchor });
  addText(0, sections[0]?.offset);
  for (const [index, { heading, level, offset, ...section }] of sections.entries()) {
    trail = [...Array.from({ length: level }, (_, at) => trail[at] ?? null), asHtml(heading)];
    // Without an anchor of its own, the nearest one above it is the best place to land.
    anchor = section.anchor || anchor;
    passages.push({ trail, level, anchor });
    addText(offset + heading.length, sections[index + 1]?.offset);
  }
  for (const piece of piecesOf(secondary)) passages.push({ trail: top, content: piece, anchor: '', isSecondary: true });
  return passages;
}

function piecesOf(untrimmed: string): string[] {
  const text = untrimmed.trim();
  return text === '' ? [] : partSpans(text, POSITIONS).map((span) => asHtml(text.slice(...span).trim()));
}
