import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** Text shrinks to a third and lists of links to a tenth. Higher levels take much longer for a few percent. */
const LEVEL = 4;

/** JSON in a blob. */
export function pack(value: unknown): Uint8Array {
  const json = Buffer.from(JSON.stringify(value));
  // zlib allocates its whole chunk for each call, which for small values is most of the work.
  return deflateRawSync(json, { level: LEVEL, chunkSize: Math.max(1024, json.length >> 1) });
}

export function unpack(blob: Uint8Array): unknown {
  return JSON.parse(inflateRawSync(blob, { chunkSize: Math.max(1024, blob.length * 6) }).toString());
}
