import type { Outcome } from './outcome.ts';
import type { Link } from './page-content.ts';
import type { PageRecord } from './page-record.ts';

/** When a page was last looked at, and what its changes so far come to. */
export interface RecrawlSchedule {
  /** Unix time in milliseconds. */
  lookedAt: number;
  intervalMs: number;
}

/** What a job with `revisit` keeps of a page: when it is due, and what stands for it until then. */
export interface History extends RecrawlSchedule, Pick<PageRecord, 'text' | 'redirect'> {
  /** Of the options, the credentials and the code that the page was read with. */
  fingerprint: string;
  /** The sitemap's `lastmod` at that time, if it gave one. */
  modifiedAt?: number;
  outcome: Outcome;
  links: Link[];
}
