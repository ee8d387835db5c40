import type { LastRun, LinkedPage } from './link-graph.ts';

/** A crawl that the map can show. */
export interface MapSource {
  id: string;
  name: string;
  /** `unfinished`: interrupted, capped or refused, and kept for `--resume`. */
  state: 'running' | 'published' | 'unfinished';
}

export interface MapPage extends LinkedPage {
  /** Counts from 0, and holds within one edition. */
  id: number;
  /** The page before it on a shortest way from a seed, or else from a page that no seed leads to. */
  parent?: number;
}

/** What a client lacks of a crawl. */
export interface MapUpdate {
  sources: MapSource[];
  /** Absent while nothing has been crawled. */
  source?: MapSource;
  /** When this differs from the one asked with, `pages` replaces all that the client has. */
  edition: string;
  /** To be sent as `since`, with the edition, in the next request. */
  revision: number;
  pages: MapPage[];
  /** Only with a new edition. */
  lastRuns?: LastRun[];
}

/** By the ids of pages. */
export interface PageLinks {
  linksIn: number[];
  linksOut: number[];
}
