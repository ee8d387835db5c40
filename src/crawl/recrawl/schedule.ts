import type { RecrawlSchedule } from '../../model/cache-entry.ts';

/** A new page's first interval, as a share of the maximum age. One that never changes reaches that age with its fourth look after the first. */
const FIRST_SHARE = 1 / 16;
/** Runs do not start on the dot. One that comes a little early must not leave a page for the next. */
const EARLIEST_SHARE = 0.9;

export interface RecrawlContext {
  /** Unix time in milliseconds. */
  now: number;
  maxAgeMs: number;
}

/** A change halves the interval. Without one it becomes twice the time for which the page was seen to hold. */
export function scheduleAfter(
  before: RecrawlSchedule | undefined,
  hasChanged: boolean,
  { now, maxAgeMs }: RecrawlContext,
): RecrawlSchedule {
  if (!before) return { lookedAt: now, intervalMs: maxAgeMs * FIRST_SHARE };
  const sinceMs = Math.max(0, now - before.lookedAt);
  const intervalMs = hasChanged ? Math.min(before.intervalMs, sinceMs) / 2 : Math.max(before.intervalMs, 2 * sinceMs);
  return { lookedAt: now, intervalMs: Math.min(intervalMs, maxAgeMs) };
}

export function isDue({ lookedAt, intervalMs }: RecrawlSchedule, { now, maxAgeMs }: RecrawlContext): boolean {
  const ageMs = now - lookedAt;
  // A clock that was set back leaves the age unknown.
  return ageMs < 0 || ageMs >= Math.min(intervalMs, maxAgeMs) * EARLIEST_SHARE;
}
