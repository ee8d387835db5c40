import type { Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { type ByteStream, peek, through } from './byte-stream.ts';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const MAX_LAYERS = 4;
const ZLIB_METHOD = 8;

const DECODERS = new Map<string, (firstByte: number) => Transform>([
  ['gzip', () => createGunzip()],
  ['x-gzip', () => createGunzip()],
  ['br', () => createBrotliDecompress()],
  // Some servers leave out the zlib header that `deflate` calls for.
  ['deflate', (firstByte) => ((firstByte & 0x0f) === ZLIB_METHOD ? createInflate() : createInflateRaw())],
]);

/** Undoes a `Content-Encoding`. As in browsers, a name that is no compression (`identity`, `utf-8`) is ignored. */
export async function* decoded(body: ByteStream, contentEncoding: string): ByteStream {
  const names = contentEncoding.toLowerCase().split(/[\s,]+/);
  const decoders = names.flatMap((name) => DECODERS.get(name) ?? []);
  if (decoders.length > MAX_LAYERS) throw new Error(`compressed more than ${MAX_LAYERS} times`);

  let stream = body;
  for (const createDecoder of decoders.reverse()) {
    const { head, whole } = await peek(stream, 1);
    if (head[0] === undefined) return;
    stream = through(whole, createDecoder(head[0]));
  }
  yield* stream;
}
