import type { Paragraph } from '../../model/pdf.ts';
import { mendHyphens } from './hyphens.ts';
import type { Page } from './lines.ts';
import { paragraphsOf } from './paragraphs.ts';
import { withoutRunningLines } from './running-lines.ts';

/** The paragraphs of each page. */
export function layOut(pages: Page[]): Paragraph[][] {
  const bodySize = bodySizeOf(pages);
  const lines = withoutRunningLines(pages, bodySize);
  const all = lines.flat();
  // Typewriter type marks code only where it stands out.
  if (all.every(({ isMonospace }) => isMonospace)) for (const line of all) line.isMonospace = false;
  mendHyphens(all);
  return lines.map((each) => paragraphsOf(each, bodySize));
}

/** The font size that most of the text has. */
function bodySizeOf(pages: Page[]): number {
  const characters = new Map<number, number>();
  for (const { size, text } of pages.flatMap(({ lines }) => lines)) {
    const rounded = Math.round(size * 2) / 2;
    characters.set(rounded, (characters.get(rounded) ?? 0) + text.length);
  }
  return [...characters].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}
