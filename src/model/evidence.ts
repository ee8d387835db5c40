import type { CrawlState } from './crawl-state.ts';
import type { DocumentSummary } from './document.ts';
import type { Fault } from './fault.ts';

/** What a run found out about one page: the input of a plan. Pages are named by document id. */
export type Evidence = Finding & {
  /** When its visit began. Absent if it was not requested. */
  readAt?: number;
  faults?: readonly Fault[];
};

type Finding =
  | { kind: 'read'; content: Content }
  /** It was read, and says that it does not belong in the index, as with `noindex`. */
  | { kind: 'unwanted'; content: Content; reason: string }
  /** Has the title and text of the page `of`. */
  | { kind: 'duplicate'; of: string }
  /** `to` is the end of the chain. */
  | { kind: 'redirect'; to: string; permanent: boolean }
  /** 404, 410 or a soft 404. `content` is what a soft one shows, unless it redirects. */
  | { kind: 'gone'; reason: string; isSoft?: boolean; content?: Content }
  /** By robots.txt or `--exclude`. */
  | { kind: 'barred'; reason: string }
  /** It was asked for and gave no reading, so its links are unknown too. */
  | { kind: 'unread'; reason: string }
  /** Not this run's to judge: outside the scope or `--include`. */
  | { kind: 'outside' };

/** The document that a reading would make. */
export interface Content extends DocumentSummary {
  title: string;
  /** How many of the site's pages it links to. */
  links: number;
  /**
   * Main and secondary text together, in reading order. Called only for a page that has changed, so that a run need not
   * hold every text.
   */
  text: () => string;
  /** The main text alone. Absent if there is no other. */
  main?: { length: number; text: () => string };
  /** Of those two texts, if they have been made already. */
  sketches?: Pick<CrawlState, 'sketch' | 'main'>;
}

/** What a sitemap and those below it list. */
export interface ListedPages {
  keys: Set<string>;
  /** It, or one below it, was not read, so it may list more. */
  hasFailed: boolean;
}
