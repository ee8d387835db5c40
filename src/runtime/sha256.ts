import { hash } from 'node:crypto';

/** In hex. Stored ids and hashes rest on it. */
export function sha256(text: string): string {
  return hash('sha256', text);
}
