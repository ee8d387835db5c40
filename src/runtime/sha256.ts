import { createHash } from 'node:crypto';

/** In hex. Stored ids and hashes rest on it. */
export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
