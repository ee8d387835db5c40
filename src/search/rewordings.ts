import type { TextReader } from '../store/full-text.ts';
import { isKnown, isKnownPhrase } from './ranking.ts';
import { isUnspaced, type Term, termsOf } from './terms.ts';
import { correct } from './typos.ts';

/** What turns English keywords into a question. */
const FILLER =
  /^(?:an?|the|i|my|we|you|it|is|are|do|does|can|should|how|what|why|when|where|which|to|of|in|on|for|with)[?,]?$/i;
const MIN_PART = 3;

/** "how do I retry a job" as "retry job". Gives nothing if that would drop no word or all, or alter a quotation. */
export function keywordsOf(text: string): string | undefined {
  const words = text.split(/\s+/).filter(Boolean);
  const keywords = words.filter((word) => !FILLER.test(word));
  return keywords.length > 0 && keywords.length < words.length && !text.includes('"') ? keywords.join(' ') : undefined;
}

/** What else a query may mean, for when it finds nothing: two of its words as one (`addBulk`), or only its keywords. */
export function* rewordingsOf(text: string, index: TextReader): Iterable<string> {
  const words = termsOf(text).flatMap(({ spellings }) => spellings);
  for (let first = 0; first < words.length - 1; first += 1) {
    const joined = words.slice(first, first + 2).join('');
    if (isKnown(index, { spellings: [joined], isPrefix: false })) yield words.toSpliced(first, 2, joined).join(' ');
  }
  const keywords = keywordsOf(text);
  if (keywords !== undefined) yield keywords;
}

/** What a term that no page holds may mean: a typo, or several words that were written as one. */
export function reinterpret(term: Term, index: TextReader): Term[] {
  const [word = ''] = term.spellings;
  if (isUnspaced(word)) {
    const segments = new Intl.Segmenter('und', { granularity: 'word' }).segment(word);
    return termsOf(Array.from(segments, ({ segment }) => segment).join(' '));
  }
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
