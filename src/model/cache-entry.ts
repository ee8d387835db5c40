import type { Outcome } from './outcome.ts';
import type { Link } from './page-content.ts';
import type { LineHashes } from './page-digests.ts';
import type { PageRecord } from './page-record.ts';
import type { Validator } from './visit.ts';

/** What a visit found, kept so that a later run need not render the page, or not request it at all. */
export interface CacheEntry extends Pick<PageRecord, 'text' | 'redirect'> {
  /** Of the options, the credentials and the code that the page was read with. */
  fingerprint: string;
  outcome: Outcome;
  links: Link[];
  lineHashes?: LineHashes;
  /** Absent if the page depended on something that cannot be asked about. */
  revalidation?: Revalidation;
  /** Set by a job that revisits. */
  schedule?: RecrawlSchedule;
  /** The id of its row, once it is stored. No id is given twice, so a row that is still there has the same reading. */
  cacheId?: number;
}

/** What has to be unchanged for a cached page to stand. */
export interface Revalidation {
  /** Unix time in milliseconds. */
  expiresAt: number;
  validator: Validator;
  /** Every script, style, frame and data response that went into the page. */
  dependencies: Dependency[];
  /** It was the first page of its origin, and left no cookie and nothing in storage. */
  leftNoState: boolean;
  /** Of the cookies and storage that its scripts found, which the first page had left. */
  stateHash: string;
}

export interface Dependency extends Validator {
  url: string;
  status: number;
}

/** When a page was last requested, and how long after that it is due. */
export interface RecrawlSchedule {
  /** Unix time in milliseconds. */
  lookedAt: number;
  intervalMs: number;
  /** The sitemap's `lastmod` at that time, if it gave one. */
  modifiedAt?: number;
}
