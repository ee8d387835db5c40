const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

/** Only zero may go without a unit: `30` could mean seconds or milliseconds. */
export const DURATION = new RegExp(`^(?:0|(?:${PART.source})+)$`);

/** Node runs a longer timer at once. */
export const MAX_DURATION_MS = 24 * 86_400_000;

/** `duration` must match `DURATION`. */
export function durationMs(duration: string): number {
  const parts = [...duration.matchAll(PART)];
  return Math.round(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0));
}
