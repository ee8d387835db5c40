import { LIMITS } from '../model/limits.ts';

/** The wait that a `Retry-After` header asks for, cut down to the limit. */
export function retryAfterMs(header: string | undefined, nowMs: number = Date.now()): number | undefined {
  const waitMs = parseRetryAfter(header, nowMs);
  return waitMs === undefined ? undefined : Math.min(waitMs, LIMITS.retryAfterMs);
}

/** Reads a `Retry-After` header, in seconds or as a date, as milliseconds from now. */
export function parseRetryAfter(header: string | undefined, nowMs: number = Date.now()): number | undefined {
  const value = header?.split('\n')[0]?.trim() ?? '';
  const waitMs = /^\d+(?:\.\d+)?$/.test(value) ? Number(value) * 1000 : parseHttpDate(value) - nowMs;
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}

/** Whether a wait was cut down to the limit, so that a retry after it would come sooner than the server asks. */
export function isClamped(waitMs: number | undefined): boolean {
  return waitMs === LIMITS.retryAfterMs;
}

/** `Date.parse` alone finds a date in nearly any text, and takes one without a zone for local time. */
function parseHttpDate(text: string): number {
  if (!/\d\d:\d\d:\d\d/.test(text)) return Number.NaN;
  return Date.parse(/:\d\d \d{4}$/.test(text) ? `${text} GMT` : text);
}
