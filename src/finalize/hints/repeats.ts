import type { HintedPage } from './page.ts';
import { unpackSentences } from './sentences.ts';

const MIN_REPEATED_SHARE = 0.85;
const MIN_SOURCES = 3;
/** A page that takes more from one other is a copy of that, and no collection. */
const MAX_SHARE_OF_ONE = 0.7;
/** A sentence's 32 bits and its page's number fit into one double. */
const PAGE_NUMBERS = 2 ** 21;

/** The keys of the pages that collect several others. A sentence belongs to the shortest page that has it. */
export function findRepeatingPages(pages: HintedPage[]): string[] {
  const byLength = pages.toSorted((a, b) => a.textLength - b.textLength || (a.key < b.key ? -1 : 1));
  const sentences = byLength.map((page) => unpackSentences(page.sentences));

  // Sorted, the occurrences of a sentence stand together, with the shortest page first.
  const occurrences = new Float64Array(sentences.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const [number, hashes] of sentences.entries()) {
    for (const hash of hashes) occurrences[filled++] = hash * PAGE_NUMBERS + number;
  }
  occurrences.sort();

  const owners = new Map<number, number[]>();
  let [current, owner] = [-1, 0];
  for (const occurrence of occurrences) {
    const [hash, number] = [Math.floor(occurrence / PAGE_NUMBERS), occurrence % PAGE_NUMBERS];
    if (hash !== current) [current, owner] = [hash, number];
    else if (owners.has(number)) owners.get(number)?.push(owner);
    else owners.set(number, [owner]);
  }

  function collectsOthers({ textLength }: HintedPage, number: number): boolean {
    const [taken, total] = [owners.get(number) ?? [], sentences[number]?.length ?? 0];
    if (taken.length < MIN_REPEATED_SHARE * total) return false;
    const counts = new Map<number, number>();
    for (const source of taken) counts.set(source, (counts.get(source) ?? 0) + 1);
    const isPart = ([source, count]: [number, number]): boolean =>
      count <= MAX_SHARE_OF_ONE * total && (byLength[source]?.textLength ?? 0) <= MAX_SHARE_OF_ONE * textLength;
    return counts.size >= MIN_SOURCES && [...counts].every(isPart);
  }
  return byLength.filter(collectsOthers).map(({ key }) => key);
}
