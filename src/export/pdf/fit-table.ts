import { childrenOf, type Element, rowsOf, textOf } from '../article-tree.ts';

/** What an indented table can count on, and the font sizes that it may be set in. */
const WIDTH_PT = 430;
const FONT_PT = { usual: 8.5, least: 5.5 };
const LETTER_EM = 0.6;
const PADDING_EM = 1;
/** A longer word is an address or the like, and is better broken than given a column of its own width. */
const MAX_WORD = 24;
const LONG_ROW = 500;
const WIDE_LETTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/**
 * Paper does not scroll, so the style sheet lets a cell break anywhere. That alone would squeeze short columns to one
 * letter a line. This gives each column room for its longest word, in a smaller font if need be.
 */
export function fitTable(table: Element): void {
  const letters: number[] = [];
  const columns = new Map<Element, number>();
  for (const row of rowsOf(table)) {
    // Keeping a long row together would leave most of a page empty before it.
    if (textOf(row).length < LONG_ROW) row.attribs.style = 'break-inside:avoid';
    let column = 0;
    for (const cell of childrenOf(row)) {
      const span = Math.min(Math.max(Number(cell.attribs.colspan) || 1, 1), 1000);
      if (span === 1) {
        letters[column] = Math.max(letters[column] ?? 1, longestWord(textOf(cell)));
        columns.set(cell, column);
      }
      column += span;
    }
  }

  const textEm = letters.reduce((sum, count) => sum + count * LETTER_EM, 0);
  const paddingEm = letters.length * PADDING_EM;
  const fontPt = Math.min(FONT_PT.usual, Math.max(FONT_PT.least, WIDTH_PT / (textEm + paddingEm)));
  const share = Math.min(1, (WIDTH_PT / fontPt - paddingEm) / textEm);
  if (share < 0.25) {
    // So many columns that only equal ones fit, and only in a font to zoom in on.
    const tinyPt = Math.min(fontPt, WIDTH_PT / letters.length / (PADDING_EM + 2 * LETTER_EM));
    table.attribs.style = `table-layout:fixed;width:100%;font-size:${tinyPt.toFixed(2)}pt`;
    return;
  }
  table.attribs.style = `font-size:${fontPt.toFixed(2)}pt`;
  for (const [cell, column] of columns) {
    cell.attribs.style = `min-width:${((letters[column] ?? 1) * LETTER_EM * share).toFixed(1)}em`;
  }
}

function longestWord(text: string): number {
  return Math.min(
    MAX_WORD,
    text
      .replace(WIDE_LETTER, 'mm')
      .split(/\s+/)
      .reduce((longest, word) => Math.max(longest, word.length), 0),
  );
}
