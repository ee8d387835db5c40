import type { Run, Trigger } from '../../service/schemas.ts';

const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
});
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export const moment = (time: string): string => MOMENT.format(new Date(time));
export const clock = (time: string): string => CLOCK.format(new Date(time));

export function describeCounts({
  counts: { visited, queued, failed, indexed, gone: dead, removed, not_due },
}: Run): string {
  const counts = indexed
    ? { indexed, 'not due': not_due, removed, dead, failed }
    : { visited, 'to go': queued, dead, failed };
  return Object.entries<number | null | undefined>(counts)
    .flatMap(([word, count]) => (count ? `${count.toLocaleString()} ${word}` : []))
    .join(' · ');
}

export function describeStart({ trigger_id, created_at, started_at, ended_at }: Run): string {
  const parts = [moment(started_at ?? created_at), trigger_id === null ? 'by hand' : 'by a trigger'];
  if (started_at && ended_at) parts.push(duration(Date.parse(ended_at) - Date.parse(started_at)));
  return parts.join(' · ');
}

export function describeTrigger({ kind, params, next_run_at }: Trigger): string {
  const rule = kind === 'cron' ? `Cron ${params.expression} (${params.timezone})` : `${params.every} after each run`;
  return next_run_at ? `${rule}, next on ${moment(next_run_at)}` : rule;
}

function duration(ms: number): string {
  const [seconds, minutes] = [Math.max(1, Math.round(ms / 1000)), Math.round(ms / 60_000)];
  if (seconds < 120) return `${seconds} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}
