import type { Term } from '../query/terms.ts';
import type { TextReader } from '../store/full-text.ts';

/** A shorter word is one edit away from too many others. */
const MIN_LENGTH = 4;
const MAX_LENGTH = 40;
const MAX_CORRECTIONS = 8;

/**
 * The indexed words at an edit distance of 1, swaps included. With none, the prefixes of words at that distance,
 * since the word may be unfinished too.
 */
export function correct(word: string, index: Pick<TextReader, 'wordFrom'>): Term | undefined {
  if (word.length < MIN_LENGTH || word.length > MAX_LENGTH || !/^\p{L}+$/u.test(word)) return undefined;
  const wholes: string[] = [];
  const starts: string[] = [];
  // Both lists are sorted, so one look-up rules out every guess before the word that it finds.
  let indexed: string | undefined = '';
  for (const guess of [...new Set(editsOf(word))].sort()) {
    if (guess > indexed) indexed = index.wordFrom(guess);
    if (indexed === undefined) break;
    if (indexed === guess) wholes.push(guess);
    else if (guess.length > MIN_LENGTH && indexed.startsWith(guess)) starts.push(guess);
  }
  const spellings = (wholes.length > 0 ? wholes : starts).slice(0, MAX_CORRECTIONS);
  return spellings.length > 0 ? { spellings, isPrefix: true } : undefined;
}

function* editsOf(word: string): Iterable<string> {
  const alphabet = alphabetOf(word);
  const letters = Array.from(word);
  for (let position = 0; position <= letters.length; position += 1) {
    const head = letters.slice(0, position).join('');
    const [first = '', second = '', ...tail] = letters.slice(position);
    const rest = tail.join('');
    yield head + second + rest;
    yield head + second + first + rest;
    for (const letter of alphabet) {
      yield head + letter + second + rest;
      yield head + letter + first + second + rest;
    }
  }
}

/** Unicode keeps the letters of an alphabet together, within a block of 128. */
function alphabetOf(word: string): string[] {
  const blockStart = (word.codePointAt(0) ?? 0) & ~127;
  const block = Array.from({ length: 128 }, (_, offset) => String.fromCodePoint(blockStart + offset));
  return block.filter((character) => /[\p{Ll}\p{Lo}]/u.test(character));
}
