import { createHash } from 'node:crypto';
import type { Validator } from '../model/visit.ts';

/** `Last-Modified` counts in seconds, so it cannot vouch for a file that had only just been written. */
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

export function hashOf(body: string | Uint8Array): string {
  return createHash('sha256').update(body).digest('base64url');
}

/** The hash of a page's source, less the one-time values that say nothing about its content. */
export function sourceHash(html: string): string {
  return hashOf(html.replace(/ nonce=("[^"]*"|'[^']*')/g, ''));
}
