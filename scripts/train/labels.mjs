import { wordsOf } from './wcxb.mjs';

/** A run of this many words is not in the truth by chance. */
const RUN = 4;

/**
 * For each line, how much of it is in the truth, from 0 to 1. The benchmark gives the truth as plain text.
 * @param {string[]} lines
 * @param {string} truth
 */
export function labelsOf(lines, truth) {
  const words = wordsOf(truth);
  const places = new Map(runsOf(words).map((run, at) => [run, at]));
  const wholeLines = new Set(truth.split('\n').map((line) => wordsOf(line).join(' ')));
  const copies = countOf(lines.map((line) => wordsOf(line).join(' ')));
  const inTruth = countOf(runsOf(words));

  const long = lines.map((line) => {
    const own = wordsOf(line);
    const runs = runsOf(own);
    const found = runs.filter((run) => places.has(run));
    // Of a line that the page has twice and the truth once, each copy is half right.
    const quota = Math.min(1, (inTruth.get(found[0]) ?? 0) / copies.get(own.join(' ')));
    return { own, label: runs.length > 0 ? (quota * found.length) / runs.length : undefined, at: places.get(found[0]) };
  });

  // A short line counts if the truth has it near a long line that stands near it on the page.
  return long.map(({ own, label }, index) => {
    if (label !== undefined) return label;
    const phrase = own.join(' ');
    const near = long.slice(Math.max(0, index - 8), index + 9).filter((other) => (other.label ?? 0) > 0.4);
    const isNear = near.some(({ at, own: { length } }) =>
      ` ${words.slice(Math.max(0, at - 40), at + length + 40).join(' ')} `.includes(` ${phrase} `),
    );
    if (isNear) return 1;
    return wholeLines.has(phrase) ? 1 / copies.get(phrase) : 0;
  });
}

/** @param {string[]} words */
function runsOf(words) {
  return words.slice(RUN - 1).map((_, start) => words.slice(start, start + RUN).join(' '));
}

/** @param {string[]} values */
function countOf(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
