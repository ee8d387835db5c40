import type { Hold } from './hold.ts';
import type { LastRun, LinkedPage } from './link-graph.ts';

/** A crawl that the map can show. */
export interface MapSource {
  id: string;
  name: string;
  /** `unfinished`: interrupted or capped. An unfinished or refused run is kept for `--resume`. */
  state: 'running' | 'published' | 'unfinished' | 'refused';
  /** It is a job's run, which the jobs page controls. */
  isJob?: boolean;
  /** For a published site: the id of a later run of it that has not published. */
  laterRun?: string;
}

/** How a run ended that is kept for `--resume`. One that was interrupted has none. */
export interface RunEnding {
  status: 'refused' | 'published' | 'nothing-indexed';
  /** What happened, in sentences. */
  message: string;
  /** What a refused plan would have removed, and what it would have held. */
  removals: { url: string; reason: string }[];
  holds: Hold[];
}

/** What is known of an address, however it is spelled. */
export interface AddressAnswer {
  /** That of its page on the map. */
  url?: string;
  /** For one that the map has no page for: why not. */
  reason?: string;
}

export interface MapPage extends LinkedPage {
  /** Counts from 0, and is valid only within one `edition` of the map. */
  id: number;
  /** The page before it on a shortest way from a seed, or else from a page that no seed leads to. */
  parent?: number;
}

/** What a client lacks of a crawl. */
export interface MapUpdate {
  sources: MapSource[];
  /** Absent while nothing has been crawled. */
  source?: MapSource;
  /**
   * Names one reading of the crawl from its store; it has nothing to do with a page's versions and translations. When
   * it differs from the one that the client sent, `pages` replaces all that the client has.
   */
  edition: string;
  /** To be sent as `since`, with the edition, in the next request. */
  revision: number;
  pages: MapPage[];
  /** Only with a new edition. */
  lastRuns?: LastRun[];
  ending?: RunEnding;
}

/** By the ids of pages. */
export interface PageLinks {
  linksIn: number[];
  linksOut: number[];
}
