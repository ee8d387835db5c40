import type { DocumentSummary } from './document.ts';

/** What a run found out about one page: the input of a plan. Pages are named by document id. */
export type Evidence =
  /**
   * `partial`: one of the site's own requests failed, so text or links may be missing.
   * `seemsBroken`: it looks like an error view.
   */
  | { kind: 'read'; document: DocumentSummary; partial: boolean; seemsBroken?: boolean }
  /** Has the title and text of the page `of`. */
  | { kind: 'duplicate'; of: string }
  /** `to` is the end of the chain. */
  | { kind: 'redirect'; to: string; permanent: boolean }
  /** The site or the user says that it does not belong in the index: 404, `noindex`, robots.txt, `--exclude`. */
  | { kind: 'absent'; reason: string }
  /** It was asked for and gave no good reading, so its links are unknown too. */
  | { kind: 'unread'; reason: string }
  /** Not this run's to judge: outside the scope or `--include`. */
  | { kind: 'outside' };
