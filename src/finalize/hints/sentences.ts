import { quickHash } from '../../runtime/quick-hash.ts';

const SENTENCE_END = /[.!?]\s+|[。！？\n]/;
/** Pages share shorter ones by chance. */
const MIN_SENTENCE_CHARS = 24;

/** The 32-bit hashes of a text's sentences, sorted and once each, in base64. */
export function packSentences(text: string): string {
  const sentences = text.split(SENTENCE_END).filter(({ length }) => length >= MIN_SENTENCE_CHARS);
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
