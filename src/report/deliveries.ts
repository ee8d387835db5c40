import { formatCount } from '../model/count.ts';
import type { Changed, DeliveryReport } from '../model/result.ts';
import { inert } from './inert.ts';
import { indent } from './lists.ts';
import type { Palette } from './palette.ts';

export function formatDeliveries(reports: DeliveryReport[], palette: Palette): string[] {
  return [...new Set(reports.map(({ pipeline }) => pipeline))].flatMap((name) => [
    palette.bold(`Deliveries of ${inert(name)}:`),
    ...indent(reports.filter(({ pipeline }) => pipeline === name).map((report) => lineOf(report, palette))),
  ]);
}

function lineOf(report: DeliveryReport, palette: Palette): string {
  const destination = inert(report.destination);
  if (report.status === 'failed') return palette.red(`FAILED: ${destination}`);
  if (report.status === 'withheld') return `nothing to ${destination}`;
  return `${formatCount(report.pages ?? 0, 'page')} to ${destination}${formatChanged(report)}`;
}

/** The counts of changes, worded to follow a destination's name. */
export function formatChanged(report: Partial<Changed>): string {
  const changes = (['written', 'removed', 'unchanged'] as const).flatMap((count) =>
    report[count] === undefined ? [] : `${report[count]} ${count}`,
  );
  return changes.length > 0 ? ` (${changes.join(', ')})` : '';
}
