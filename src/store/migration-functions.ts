import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { indexableText } from '../model/text.ts';
import { pack, unpack } from './packed.ts';

const LENGTH_BYTES = 4;

/** Defines the SQL functions that migrations call. */
export function defineMigrationFunctions(db: DatabaseSyncInstance): void {
  db.function('indexable', { deterministic: true }, indexableText);
  db.function('pack_json', { deterministic: true }, (json: string) => pack(JSON.parse(json)));
  db.function('unpack_json', { deterministic: true }, (blob: Uint8Array) => JSON.stringify(unpack(blob)));
  db.function('join_reading', { deterministic: true }, joinReading);
}

/** Up to format 2 of a run, a reading was two packed values behind the length of the first. The second was its article. */
function joinReading(blob: Uint8Array): Uint8Array {
  const end = LENGTH_BYTES + new DataView(blob.buffer, blob.byteOffset).getUint32(0);
  return pack({ ...(unpack(blob.subarray(LENGTH_BYTES, end)) as object), article: unpack(blob.subarray(end)) });
}
