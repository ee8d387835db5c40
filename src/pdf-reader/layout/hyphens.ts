import { isSameSize, isUnspaced, type Line } from './lines.ts';

const WORD = /[\p{L}\p{M}]+(?:[-\u2010][\p{L}\p{M}]+)*/gu;
const BROKEN_END = /([\p{L}\p{M}]+)([-\u2010\u00ad])$/u;
const BROKEN_START = /^[\p{L}\p{M}]+/u;
/** Only so much of a line's end is looked at, which keeps the search short on a line of any length. */
const MAX_WORD = 60;

/** A word that ends a line with a hyphen, and goes on in the next. */
interface Break {
  line: Line;
  next: Line;
  head: string;
  hyphen: string;
  tail: string;
}

/**
 * Moves the rest of each broken word up to its start. Whether its hyphen goes is decided by how the file spells that
 * word elsewhere. If it never does, the hyphen stays, unless the file is known to hyphenate and a half is no word.
 */
export function mendHyphens(all: Line[]): void {
  const lines = all.filter(({ isRunning }) => !isRunning);
  const breaks = lines.flatMap((line, at) => breakBetween(line, lines[at + 1]) ?? []);
  if (breaks.length === 0) return;
  const count = countWords(lines, breaks);
  const evidence = ({ head, tail }: Break): number => Math.sign(count(head + tail) - count(`${head}-${tail}`));
  const hyphenates = breaks.reduce((sum, each) => sum + evidence(each), 0) > 0;
  // Browsers break words with a hyphen of their own, which authors do not type.
  const isTypeset = !lines.some(({ text }) => text.slice(0, -1).includes('\u2010'));

  function isOneWord(broken: Break): boolean {
    const { head, hyphen, tail } = broken;
    if (hyphen === '\u00ad') return true;
    if (evidence(broken) !== 0) return evidence(broken) > 0;
    if (count(head + tail) > 0) return true;
    if (hyphen === '\u2010' && isTypeset) return true;
    return hyphenates && /^\p{Ll}/u.test(tail) && (count(head) === 0 || count(tail) === 0);
  }

  // From the end, since a long word may take more than two lines.
  for (const broken of breaks.toReversed()) {
    const { line, next } = broken;
    const [rest = ''] = next.text.split(' ', 1);
    line.text = line.text.slice(0, -1) + (isOneWord(broken) ? '' : '-') + rest;
    line.isMended = true;
    next.text = next.text.slice(rest.length + 1);
  }
}

function breakBetween(line: Line, next: Line | undefined): Break | undefined {
  const [, head, hyphen = ''] = BROKEN_END.exec(line.text.slice(-MAX_WORD)) ?? [];
  const [tail] = BROKEN_START.exec(next?.text ?? '') ?? [];
  if (!next || head === undefined || tail === undefined || isUnspaced(head.slice(-1) + tail.charAt(0)))
    return undefined;
  // A line that lies wholly to the side, and no higher, is another cell of a table.
  const isAside = next.baseline >= line.baseline && (next.start > line.end || next.end < line.start - 4 * line.size);
  return isSameSize(line, next) && next.angle === line.angle && !isAside
    ? { line, next, head, hyphen, tail }
    : undefined;
}

/** How often the file has a word, or two words with a hyphen between them. The halves of broken words do not count. */
function countWords(lines: Line[], breaks: Break[]): (word: string) => number {
  const counts = new Map<string, number>();
  const count = (word: string): number => counts.get(word.toLowerCase()) ?? 0;
  const add = (word: string, times = 1): unknown => counts.set(word.toLowerCase(), count(word) + times);
  for (const { text } of lines) {
    for (const [compound] of text.matchAll(WORD)) {
      const words = compound.split(/[-\u2010]/);
      for (const [at, word] of words.entries()) {
        add(word);
        if (at > 0) add(`${words[at - 1]}-${word}`);
      }
    }
  }
  for (const { head, tail } of breaks) for (const half of [head, tail]) add(half, -1);
  return count;
}
