import type { Outcome } from './outcome.ts';
import type { Link } from './page-content.ts';
import type { TextFacts } from './page-record.ts';
import type { Validator } from './visit.ts';

/** What lets a later run keep a page's reading without rendering it. */
export interface CacheEntry {
  /** Of the options, the credentials and the code that made the reading. */
  fingerprint: string;
  /** Unix time in milliseconds. */
  expiresAt: number;
  validator: Validator;
  /** Every script, style, frame and data response that went into the reading. */
  dependencies: Dependency[];
  /** It was the first page of its origin, and left no cookie and nothing in storage. */
  leftNoState: boolean;
  /** Of the cookies and storage that its scripts found, which the first page had left. */
  stateHash: string;
  outcome: Outcome;
  links: Link[];
  text: TextFacts;
}

export interface Dependency extends Validator {
  url: string;
  status: number;
}
