import { Cron } from 'croner';

/** The first time after `afterMs` that the expression names. */
export function nextCronMs(expression: string, timezone: string, afterMs: number): number | undefined {
  return new Cron(expression, { timezone }).nextRun(new Date(afterMs))?.getTime();
}

export function isCron(expression: string): boolean {
  try {
    // With a colon, croner would read a date.
    return !expression.includes(':') && nextCronMs(expression, 'UTC', Date.now()) !== undefined;
  } catch {
    return false;
  }
}

export function isTimeZone(timeZone: string): boolean {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone !== '';
  } catch {
    return false;
  }
}
