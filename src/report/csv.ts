import { defuse } from './inert.ts';

export type Cell = string | number | boolean | undefined;

/** RFC 4180, but with the line ends of the terminal. No cell becomes a formula, or more than one line. */
export function formatCsv(rows: Cell[][]): string {
  return rows.map((row) => row.map(formatCell).join(',')).join('\n');
}

function formatCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // Where the comma is the decimal sign, a spreadsheet starts a cell after each semicolon.
  const text = defuse(cell).replace(/(?<=^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
