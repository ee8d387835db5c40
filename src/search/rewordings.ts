import { segmentText } from '../model/text.ts';
import { isUnspaced, type Term, termsOf } from '../query/terms.ts';
import type { TextReader } from '../store/full-text.ts';
import { isKnown, isKnownPhrase } from './candidates.ts';
import { correct } from './typos.ts';

const MIN_PART = 3;

/** What else a query may mean, for when it finds nothing: two of its words as one, as in `addBulk`. */
export function* rewordingsOf(text: string, index: TextReader): Iterable<string> {
  const words = termsOf(text).flatMap(({ spellings }) => spellings);
  for (let first = 0; first < words.length - 1; first += 1) {
    const joined = words.slice(first, first + 2).join('');
    if (isKnown(index, { spellings: [joined], isPrefix: false })) yield words.toSpliced(first, 2, joined).join(' ');
  }
}

/** What a term that no page holds may mean: a typo, or several words that were written as one. */
export function reinterpret(term: Term, index: TextReader): Term[] {
  const [word = ''] = term.spellings;
  if (isUnspaced(word)) return termsOf(segmentText(word));
  const corrected = correct(word, index);
  return corrected ? [corrected] : (split(word, index) ?? [term]);
}

function split(word: string, index: TextReader): Term[] | undefined {
  const letters = Array.from(word);
  for (let cut = MIN_PART; cut <= letters.length - MIN_PART; cut += 1) {
    const [head, tail] = [letters.slice(0, cut).join(''), letters.slice(cut).join('')];
    if (index.wordFrom(head) === head && isKnownPhrase(index, `${head} ${tail}`)) return termsOf(`${head} ${tail}`);
  }
  return undefined;
}
