import type { Unread } from './controls.ts';
import type { Scraped } from './docsearch.ts';
import type { Fault } from './fault.ts';
import type { LoadPath, Outcome } from './outcome.ts';

/** What a run knows of one URL. It is small: the text and the links are stored beside it. */
export interface PageRecord {
  key: string;
  /** As it was linked. */
  url: string;
  depth: number;
  /** The first page that linked to it, or else the sitemap that lists it. */
  foundOn?: string;
  /** For the `page_rank` order: what the links to it had passed on by the time of its visit. */
  importance?: number;
  /** Absent while it waits for its visit. */
  outcome?: Outcome;
  /** Absent if it was never requested. */
  path?: LoadPath;
  /** When its visit began, as Unix time in milliseconds. */
  readAt?: number;
  /** `to` is a key. */
  redirect?: Redirect;
  text?: TextFacts;
}

export interface Redirect {
  to: string;
  permanent: boolean;
  /** What went wrong on the way, which may be why a script left for an error page. */
  faults?: Fault[];
}

/** What the stages after the crawl need to know of every page that was read. */
export interface TextFacts {
  /** Of the title and the text, less past times such as "2 minutes ago". */
  hash: string;
  /** Absent if it has no title. */
  titleHash?: string;
  length: number;
  /** Language and version. Pages of two editions are never duplicates. */
  edition: string;
  /** The key of the canonical URL that it declares. */
  canonical?: string;
  faults?: Fault[];
  unread?: Unread;
  /** Its words, or a 404 for its data, suggest that it is an error page. */
  seemsMissing?: boolean;
  asksForPassword?: boolean;
  /** Why a docs-scraper config made no records of it. */
  unscraped?: Scraped['refusal'];
}
