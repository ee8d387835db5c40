import type { OriginStorage } from '../model/session.ts';
import type { Snapshot } from '../model/snapshot.ts';
import type { WaitReport } from '../model/visit.ts';

/** What the host calls in a page, as `window.__renderCrawl`. A `Promise<string>` holds a `Reply` as JSON. */
export interface Agent {
  /** Starts a capture. */
  read(options: ReadOptions): Promise<string>;
  /** Answers a `sync` once no script, style or frame is loading. `loaded`: one arrived since the last answer. */
  resume(loaded: boolean): Promise<string>;
  /** Hands over a closed shadow root that the parser made, which no script can reach. */
  adopt(root: unknown): void;
  /** Has the size guard look for documents that have arrived in frames without our code running again. */
  guardFrames(): void;
  /** The foreground work that is open, for the message of a time-out. */
  pending(): string[];
  /** Stops the page and puts web storage back. Says whether the page may have written to a database. */
  retire(storage: OriginStorage | undefined): boolean;
}

export interface ReadOptions {
  /** The visit's whole time, which sets how long one piece of work may stay silent. */
  timeoutMs: number;
  /** What is left of `timeoutMs`. */
  remainingMs: number;
  /** How long each request to the site holds the page at least, whatever is known of it. */
  minWaitMs: number;
  /** Work that earlier pages of the site waited for in vain. */
  background: string[];
  ownOrigins: string[];
  waitFor?: string;
  explore: boolean;
  /** Moves the running app to this address first, without a load. */
  navigateTo?: string;
}

export type Reply =
  /** `ready`: the page has loaded, and is being scrolled. `clicking`: the host must refuse requests that could write. */
  | { kind: 'sync'; ready: boolean; clicking: boolean }
  | { kind: 'too-large' }
  /** The document that was being read has given way to this one. */
  | { kind: 'new-document' }
  | ({ kind: 'done'; state: PageState } & CaptureResult);

/** What the page has stored, as far as a script can see it. */
export interface PageState {
  storage: OriginStorage;
  cookies: string;
  usedDatabase: boolean;
}

export interface CaptureResult {
  snapshot: Snapshot;
  isBlank: boolean;
  wait: WaitReport;
  /** Work that this page waited for in vain. */
  background: string[];
  /** Requests after whose answers the page gained text. */
  gaveText: string[];
  routes: string[];
  errors: string[];
  /** The page was clicked, or its timers took something away, so it is no base for another route. */
  disturbed: boolean;
  /** The page has read the empty stand-in answer to a refused request. */
  hasReadStandIn: boolean;
  /** The page ran a worker, whose requests the host cannot see. */
  usedWorker: boolean;
}
