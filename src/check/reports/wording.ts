import { formatCount } from '../../model/count.ts';
import type { Changes, CheckResult, Finding } from '../../model/finding.ts';
import type { Frame } from '../../model/inspection.ts';
import { inert } from '../../report/inert.ts';

const PAGES_LISTED = 20;

/** Such as "2 errors, 1 warning". */
export function formatTally({ findings, known }: Pick<CheckResult, 'findings' | 'known'>): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const tally = `${formatCount(errors, 'error')}, ${formatCount(findings.length - errors, 'warning')}`;
  return known.length > 0 ? `${tally}, ${known.length} known` : tally;
}

export function formatChanges({ against, added, removed, changed }: Changes): string {
  return `Against ${against}: ${added.length} added, ${removed.length} removed, ${changed.length} changed`;
}

export function formatFrame({ name, file, line, column }: Frame): string {
  const place = `${file}:${line}:${column}`;
  return name === '' ? `at ${place}` : `at ${name} (${place})`;
}

/** Whether the finding's pages say more than its URL does. */
export function isFoundElsewhere({ url, foundOn }: Finding): boolean {
  return foundOn.some((page) => page !== url);
}

/** A finding as plain lines, for a reader who has no other context. */
export function describeFinding(finding: Finding, most: number = PAGES_LISTED): string[] {
  const { url, message, stack = [], foundOn, foundOnCount, trail } = finding;
  const pages = [...foundOn.slice(0, most), ...(foundOnCount > most ? [`and ${foundOnCount - most} more`] : [])];
  return [
    `${url}: ${message}`,
    ...stack.map(formatFrame),
    ...(isFoundElsewhere(finding) ? [`Found on ${pages.join(', ')}`] : []),
    ...(trail.length > 1 ? [`Way there: ${trail.join(' → ')}`] : []),
  ].map(inert);
}
