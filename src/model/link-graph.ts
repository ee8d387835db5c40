import type { Hold } from './hold.ts';
import type { LoadPath, Outcome } from './outcome.ts';

/** A page of a crawl that has not ended may still be `waiting` for its visit. */
export type PageStatus = Outcome['kind'] | 'waiting';

/** One URL and its place among the links of a crawl. */
export interface LinkedPage {
  url: string;
  /** That of its document, if it has one. */
  title?: string;
  outcome: PageStatus;
  rule?: string;
  reason?: string;
  /** The other pages that link to it, directly or through redirects. */
  inlinks: number;
  /** The other URLs of the crawl that it links to. */
  outlinks: number;
  /** The fewest clicks from a seed. Absent if no links lead from a seed to it. */
  depth?: number;
  /** A sitemap lists it, and no other page links to it or to a duplicate of it. */
  orphan: boolean;
  /** The end of its chain of redirects. */
  redirectsTo?: string;
  duplicateOf?: string;
  foundOn?: string;
  /** How it was read. A URL that was never requested has none. */
  path?: LoadPath;
  /** What the last run did to its document. */
  change?: 'added' | 'changed' | 'kept' | 'removed';
}

/** What a run did to the documents of one site in the embedded index, by URL. */
export interface Changes {
  added: string[];
  changed: string[];
  removed: { url: string; reason: string }[];
  kept: { url: string; reason: string }[];
  /** Absent from a run of release 0.1. */
  holds?: Hold[];
}

export interface LastRun extends Changes {
  site: string;
  /** ISO 8601. */
  publishedAt: string;
  /** No cap or limit was hit and every sitemap could be read. */
  complete: boolean;
}

export type Totals = Record<'pages' | Outcome['kind'] | 'orphans' | 'redirects' | 'duplicates', number>;

/** Every list of pages has the most linked first. */
export interface LinkReport {
  pages: LinkedPage[];
  orphans: string[];
  redirects: { url: string; to: string; inlinks: number }[];
  duplicates: { url: string; of: string }[];
  hosts: ({ host: string } & Totals)[];
  totals: Totals;
  lastRuns: LastRun[];
}
