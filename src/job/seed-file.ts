import { parse } from '../vendor/csv.ts';
import { parseAddress } from './address.ts';
import { readTextFile } from './text-file.ts';
import { quote, usageError } from './usage-error.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const URL_HEADING = /^(?:[a-z]+[ _-])*(?:url|uri|seed|link|address|loc|website)(?:e?s)?$/i;

interface Line {
  number: number;
  text: string;
}

export function readSeedFile(file: string, option: string): string[] {
  return parseSeedList(readTextFile(file, option), file);
}

/** One URL a line, or a table with a heading such as "URL" over one column. */
function parseSeedList(content: string, file: string): string[] {
  const lines = content
    .split('\n')
    .map((text, index) => ({ number: index + 1, text }))
    .filter(({ text }) => !/^[\s,;|"]*$|^\s*"?#(?![,;\t|])/.test(text));

  const seeds = (tableColumn(lines) ?? plainList(lines)).map(({ number, text }) => {
    if (isSeed(text)) return text;
    throw usageError(
      `${file}:${number}: ${quote(text)} is not one http or https URL; write one a line, or head their column "URL".`,
    );
  });
  if (seeds.length === 0) throw usageError(`${file} holds no URL.`);
  return seeds;
}

function plainList(lines: Line[]): Line[] {
  const entries = lines.map(({ number, text }) => ({
    number,
    text: text
      .replace(/\s+#.*/, '')
      .trim()
      .replace(/^"([^"]*)"$/, '$1'),
  }));
  const [first] = entries;
  const isHeading = first !== undefined && /^[\p{L} ]+$/u.test(first.text) && !isSeed(first.text);
  return isHeading ? entries.slice(1) : entries;
}

/** What stands above the headings is a title, as long as it holds no URL. */
function tableColumn(lines: Line[]): Line[] | undefined {
  for (const [index, { text }] of lines.entries()) {
    if (text.includes('://') || isSeed(text.trim())) break;
    const delimiter = DELIMITERS.find((candidate) => cells(text, candidate).length > 1);
    const column = cells(text, delimiter ?? ',').findIndex((cell) => URL_HEADING.test(cell));
    if (column === -1) continue;
    const rows = lines.slice(index + 1);
    if (delimiter === undefined) return plainList(rows);
    return rows
      .map((row) => ({ number: row.number, text: cells(row.text, delimiter)[column] ?? row.text }))
      .filter((cell) => cell.text !== '');
  }
  return undefined;
}

/** None for a line whose quotes do not close. */
function cells(line: string, delimiter: string): string[] {
  const [record = []] = parse(line, { delimiter, relaxQuotes: true, skipRecordsWithError: true });
  return record.map((cell) => cell.trim());
}

/** Stricter than for a typed seed: a word, a number or a row of several cells is a sign of a misread file. */
function isSeed(text: string): boolean {
  const looksLikeCells = /["\s]|[,;|](?:$|https?:)/.test(text);
  const looksLikeAddress = /[a-z]\.[a-z]|:\d|:\/\/|^\d+(?:\.\d+){3}|^localhost\b/i.test(text);
  return looksLikeAddress && !looksLikeCells && parseAddress(text) !== undefined;
}
