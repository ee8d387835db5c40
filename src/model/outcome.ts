import type { UrlRule } from './url-rules.ts';

/** How an admitted URL ended. Each has exactly one. `reason` is a phrase for a person, and `status` the HTTP status that it is due to. */
export type Outcome =
  | { kind: 'indexed' }
  /** `file`: it is a kind of file that `--files` would read. */
  | { kind: 'skipped'; rule: SkipRule; reason: string; file?: 'pdf' }
  | { kind: 'gone'; rule: 'status' | 'soft-404'; reason: string; status?: number }
  | { kind: 'failed'; rule: FailureRule; reason: string; status?: number };

export type SkipRule =
  | UrlRule
  | 'not-html'
  | 'noindex'
  | 'no-text'
  | 'redirect'
  | 'duplicate'
  | 'max-depth'
  | 'closed-pattern'
  | 'refused-request'
  /** Only in the report and on the map: nothing leads to it any more, or its first reading is held back. */
  | 'unlinked'
  | 'held';

export type FailureRule =
  | 'status'
  | 'network'
  | 'timeout'
  | 'crash'
  | 'too-large'
  | 'redirect-loop'
  | 'private-address'
  | 'blank'
  | 'login-wall'
  | 'error-screen'
  | 'robots';

/** The way a page was read: a full load in a tab, or one of the shortcuts. */
export type VisitPath = 'full' | 'in-app' | 'plain' | 'revalidated';

/** `not-due`: nothing was requested, and an earlier run's visit stands. */
export type LoadPath = VisitPath | 'not-due';
