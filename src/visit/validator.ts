import { hash } from 'node:crypto';
import type { Validator } from '../model/visit.ts';

/** `Last-Modified` counts in seconds, so a file that was just written may change again under the same date. */
const SETTLED_MS = 2000;

/** The server's own validators, if it gives any that can be relied on. */
export function validatorOf(headers: Record<string, string>): Validator | undefined {
  const { etag, 'last-modified': lastModified, date } = headers;
  if (etag !== undefined) return { etag };
  const ageMs = Date.parse(date ?? '') - Date.parse(lastModified ?? '');
  return ageMs >= SETTLED_MS ? { lastModified } : undefined;
}

export function conditionalHeaders(validator: Validator | undefined): Record<string, string> {
  if (validator?.etag !== undefined) return { 'if-none-match': validator.etag };
  return validator?.lastModified === undefined ? {} : { 'if-modified-since': validator.lastModified };
}

/**
 * Whether a 304 to the validator's conditions shows that the file is the same. An ETag is compared for equality, but
 * `If-Modified-Since` also gets a 304 when the file was rolled back to an older one, so the date has to match.
 *
 * `askDate` fetches the file's `Last-Modified`, for the servers that leave it out of a 304.
 */
export async function isSameFile(
  validator: Validator,
  notModified: { headers: Record<string, string> },
  askDate: () => Promise<string | undefined>,
): Promise<boolean> {
  if (validator.etag !== undefined) return true;
  if (validator.lastModified === undefined) return false;
  const date = notModified.headers['last-modified'] ?? (await askDate());
  return Date.parse(date ?? '') === Date.parse(validator.lastModified);
}

/** The date of the file in an answer to an unconditional request. That of an error page does not count. */
export function fileDateOf({
  status,
  headers,
}: {
  status: number;
  headers: Record<string, string>;
}): string | undefined {
  return status === 200 ? headers['last-modified'] : undefined;
}

export function hashOf(body: string | Uint8Array): string {
  return hash('sha256', body, 'base64url');
}

/** The hash of a page's source, less the one-time values that say nothing about its content. */
export function sourceHash(html: string): string {
  return hashOf(html.replace(/ nonce=("[^"]*"|'[^']*')/g, ''));
}
