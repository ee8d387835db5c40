// A text is compared as the set of its shingles: each run of three words, hashed. A sketch is the smallest of those
// hashes (bottom-k MinHash), which is a fair sample of the text and short enough to be stored in a record.

const SKETCH_SIZE = 32;
const SHINGLE_WORDS = 3;
/** Scripts that are written without spaces count letter by letter. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`, 'gv');
/** Times, counters and request ids differ each time that one notice is shown, so all words with a digit are alike. */
const HAS_DIGIT = /\p{N}/u;

export type Shingles = ReadonlySet<number>;

export function shinglesOf(text: string): Shingles {
  const words = (text.toLowerCase().match(WORD) ?? []).map((word) => (HAS_DIGIT.test(word) ? 0 : hashWord(word)));
  const shingles = new Set<number>();
  const starts = words.length === 0 ? 0 : Math.max(1, words.length - SHINGLE_WORDS + 1);
  for (let start = 0; start < starts; start++) {
    let hash = 0;
    for (let at = start; at < start + SHINGLE_WORDS; at++) hash = mix(hash, words[at] ?? 0);
    shingles.add(hash);
  }
  return shingles;
}

/** In base64. */
export function sketchOf(shingles: Iterable<number>): string {
  const smallest = Uint32Array.from(shingles).sort().subarray(0, SKETCH_SIZE);
  const bytes = Buffer.alloc(smallest.length * 4);
  for (const [index, hash] of smallest.entries()) bytes.writeUInt32BE(hash, index * 4);
  return bytes.toString('base64');
}

export function samplesOf(sketch: string): number[] {
  const bytes = Buffer.from(sketch, 'base64');
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32BE(index * 4));
}

/** The sketch of a text that comes in parts. */
export function extendSketch(sketch: string, text: string): string {
  return sketchOf(new Set([...samplesOf(sketch), ...shinglesOf(text)]));
}

/** A smaller sample of what is left of a text without one of its parts. */
export function sketchWithout(sketch: string, part: string): string {
  const inPart = new Set(samplesOf(part));
  return sketchOf(samplesOf(sketch).filter((hash) => !inPart.has(hash)));
}

/** About how much of the sketched text is in the other one, from 0 to 1. */
export function shareKept(sketch: string, shingles: Shingles): number {
  const samples = samplesOf(sketch);
  return samples.length === 0 ? 1 : samples.filter((hash) => shingles.has(hash)).length / samples.length;
}

/** About how much of two texts is in both (their Jaccard index), from 0 to 1. */
export function resemblance(a: string, b: string): number {
  const [inA, inB] = [new Set(samplesOf(a)), new Set(samplesOf(b))];
  const samples = samplesOf(sketchOf(new Set([...inA, ...inB])));
  return samples.length === 0 ? 1 : samples.filter((hash) => inA.has(hash) && inB.has(hash)).length / samples.length;
}

// Stored sketches rest on these two functions: FNV-1a, and a multiply-and-shift round.

function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

function mix(hash: number, word: number): number {
  const mixed = Math.imul((hash ^ word) + 0x9e3779b9, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}
