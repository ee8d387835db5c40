import { randomBytes } from 'node:crypto';

/** Safe in a URL and as the name of a file, also where case is ignored. */
export function newId(prefix: string): string {
  return `${prefix}-${randomBytes(8).toString('hex')}`;
}
