import type { PageStatus } from '../../model/link-graph.ts';
import type { LoadPath } from '../../model/outcome.ts';

export const STATUS_NAMES: Record<PageStatus, string> = {
  indexed: 'Indexed',
  skipped: 'Skipped',
  gone: 'Gone',
  failed: 'Failed',
  waiting: 'Waiting',
};

export const LOAD_NAMES: Record<LoadPath, string> = {
  full: 'Full load in the browser',
  'in-app': 'In-app navigation',
  plain: 'Plain HTTP, no browser',
  revalidated: 'Revalidation: nothing had changed',
  'not-due': 'Not due: an earlier visit stands',
};

const NUMBERS = new Intl.NumberFormat('en');

export function formatNumber(number: number): string {
  return NUMBERS.format(number);
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}
