import { pipeline, type Transform } from 'node:stream';

export type ByteStream = AsyncIterable<Uint8Array>;

export class BodyTooLargeError extends Error {
  override readonly name = 'BodyTooLargeError';

  constructor(limitBytes: number) {
    super(`larger than ${limitBytes.toLocaleString('en-US')} bytes`);
  }
}

/** Passes on every byte up to the limit, and throws if there are more. */
export async function* limited(source: ByteStream, limitBytes: number): ByteStream {
  let remaining = limitBytes;
  for await (const chunk of source) {
    if (chunk.length > remaining) {
      yield chunk.subarray(0, remaining);
      throw new BodyTooLargeError(limitBytes);
    }
    remaining -= chunk.length;
    yield chunk;
  }
}

/** Looks ahead. `head` has at least `length` bytes unless the stream is shorter; `whole` starts from the beginning. */
export async function peek(source: ByteStream, length: number): Promise<{ head: Buffer; whole: ByteStream }> {
  const iterator = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < length) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }

  async function* replay(): ByteStream {
    try {
      yield head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, whole: replay() };
}

/** The transform works only as fast as it is read, so a decompression bomb is never held in memory. */
export function through(source: ByteStream, transform: Transform): ByteStream {
  // A failure of either end reaches the reader through the transform, which leaves nothing for the callback.
  return pipeline(source, transform, () => {});
}
