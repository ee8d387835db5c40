import { stringify } from '../vendor/csv.ts';
import { defuse } from './inert.ts';

/** Wider than the library's `escape_formulas`: where the comma is the decimal sign, each semicolon starts a cell. */
const FORMULA_START = /(?<=^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

/** RFC 4180, but with the line ends of the terminal. No cell becomes a formula, or more than one line. */
export function formatCsv(rows: (string | number | boolean | undefined)[][]): string {
  const string = (text: string): string => defuse(text).replace(FORMULA_START, "'");
  return stringify(rows, { eof: false, quoted_match: ';', cast: { string, boolean: String } });
}
