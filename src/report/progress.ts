import type { CrawlEvent, Progress } from '../model/events.ts';
import { formatDuration } from './duration.ts';
import { inert } from './inert.ts';
import { formatOutcome, PATH_PHRASES } from './outcome.ts';

/** Drops figures from the end until it fits into `width` columns. */
export function formatProgress({ done, queued, failed }: Progress, elapsedMs: number, width = Infinity): string {
  const rate = elapsedMs > 0 ? (done * 1000) / elapsedMs : 0;
  const figures = [
    `${done} done`,
    `${queued} queued`,
    `${failed} failed`,
    `${rate.toFixed(rate < 10 ? 1 : 0)} pages/s`,
    formatDuration(elapsedMs),
  ];
  while (figures.length > 1 && figures.join(', ').length > width) figures.pop();
  return figures.join(', ').slice(0, width);
}

export function formatFetched({ url, outcome, path, durationMs }: Extract<CrawlEvent, { type: 'page' }>): string {
  const details = [PATH_PHRASES[path], formatDuration(durationMs)];
  if (outcome.kind !== 'indexed') details.push(formatOutcome(outcome));
  return `Fetched: ${inert(url)} (${details.join(', ')})`;
}
