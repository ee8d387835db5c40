import { quickHash } from '../../runtime/quick-hash.ts';

/** A Latin full stop also stands inside words and numbers. Those of other scripts need no space behind them. */
const SENTENCE_END = /[.!?]\s+|(?![.!?])\p{Sentence_Terminal}\s*|\n/u;
/** Pages share shorter ones by chance. In UTF-8, a character that says as much as a syllable or a word counts three. */
const MIN_SENTENCE_BYTES = 24;

/** The 32-bit hashes of a text's sentences, sorted and once each, in base64. */
export function packSentences(text: string): string {
  const sentences = text.split(SENTENCE_END).filter((sentence) => Buffer.byteLength(sentence) >= MIN_SENTENCE_BYTES);
  const hashes = Uint32Array.from(new Set(sentences.map((sentence) => quickHash(sentence) >>> 0))).sort();
  return Buffer.from(hashes.buffer).toString('base64');
}

export function unpackSentences(packed: string): Uint32Array {
  // A copy, since a view of Node's shared pool need not start at a multiple of four.
  return new Uint32Array(Uint8Array.from(Buffer.from(packed, 'base64')).buffer);
}

/** The share of the shorter text's sentences that the other has too. */
export function overlap(a: string, b: string): number {
  const [first, second] = [new Set(unpackSentences(a)), unpackSentences(b)];
  return second.filter((hash) => first.has(hash)).length / Math.max(1, Math.min(first.size, second.length));
}
