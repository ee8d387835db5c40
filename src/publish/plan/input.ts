import type { CrawlState } from '../../model/crawl-state.ts';
import type { DocumentSummary } from '../../model/document.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { HoldCause } from '../../model/hold.ts';

/** A page that a target holds. */
export interface IndexedPage extends DocumentSummary {
  /** The target's records of this page. The first carries the state. */
  recordIds: readonly string[];
  state: CrawlState;
}

/** Pages and sitemaps are named by id. */
export interface PlanInput {
  indexed: readonly IndexedPage[];
  /** An indexed page without an entry was not seen. */
  evidence: ReadonlyMap<string, Evidence>;
  seeds: readonly string[];
  /** A sitemap that does not exist has no entry. Their ids come from `sitemapId`. */
  sitemaps: ReadonlyMap<string, 'read' | 'failed'>;
  /** The pages and sitemaps that led to a page in this run. */
  sourcesOf: (id: string) => readonly string[];
  /** The titles of the pages that the site shows for addresses that do not exist. Absent if that was not asked. */
  notFoundTitles?: string;
  /** No cap or limit was hit and every sitemap could be read. */
  complete: boolean;
  /** What was looked at a second time, and answered as it had before. */
  confirmed: ReadonlySet<string>;
  /** Pages that nothing led to, and that were asked for because an earlier plan of this run held them. */
  askedDirectly: ReadonlySet<string>;
  /** Pages that were asked for because what led to them may lie behind a closed URL pattern. */
  behindClosed?: ReadonlySet<string>;
  /** Names this run in the states that it writes. */
  run: string;
  /** Another run has published what it read at this time, so a reading from before may be out of date. */
  newerReadingAt: number;
  /** Pages that stay whatever the evidence, since they were not due and so nobody has looked. */
  notDue?: ReadonlySet<string>;
  /** Whether the target takes a page that was read well. Left out, it takes all. */
  wants?: (document: DocumentSummary) => boolean;
  /** `consented`: signed in, and allowed to write where an anonymous crawl has. */
  access: 'anonymous' | 'signed-in' | 'consented';
  /** Accepts every loss, and all that is held but for a newer reading. */
  forcePrune: boolean;
}

/** What becomes of one page. */
export type Verdict =
  | { action: 'publish' }
  /** `hasMoved`: its text lives on in another document. */
  | { action: 'remove'; reason: string; hasMoved?: boolean }
  /** What was found is not believed, and nor are the page's links. */
  | { action: 'hold'; cause: HoldCause; detail: string; pending?: CrawlState['pending'] }
  /** Nothing was found out that could change it. */
  | { action: 'keep'; reason: string }
  /** Not this run's to judge. */
  | { action: 'ignore' };

/** A document's id is in hex, so it never starts as a sitemap's does. */
const SITEMAP_MARK = 's';
const SHORT_ID_CHARS = 8;

export function sitemapId(hash: string): string {
  return SITEMAP_MARK + hash;
}

export function isSitemap(id: string): boolean {
  return id.startsWith(SITEMAP_MARK);
}

/** The form in which `CrawlState.sources` stores an id. */
export function shortId(id: string): string {
  return id.slice(0, SHORT_ID_CHARS);
}
