import type { PressReport, Unread } from '../model/controls.ts';
import type { Spotlight, Violation } from '../model/inspection.ts';
import type { ScriptReport } from '../model/questions.ts';
import type { OriginStorage } from '../model/session.ts';
import type { Snapshot, SnapshotElement } from '../model/snapshot.ts';
import type { WaitReport } from '../model/visit.ts';

/** What the host calls in a page, as `window.__renderCrawl`. A `Promise<string>` holds a `Reply` as JSON. */
export interface Agent {
  /** Records what the page's scripts ask of it, for the capture's `scripts`. Call it before the first of them runs. */
  observeScripts(): void;
  /** For a check. See `in-page/inspect/`. */
  spotlight(target: Spotlight): { x: number; y: number };
  scriptedFragments(listenersOf: never): string[];
  findViolations(): Promise<Violation[]>;
  /** Starts a capture. */
  read(options: ReadOptions): Promise<string>;
  /** Answers a `sync` once no script, style or frame is loading. The arguments tell what happened since the last answer. */
  resume(loaded: boolean, refusedWrites: number): Promise<string>;
  /** Hands over a closed shadow root that the parser made, which no script can reach. */
  adopt(root: unknown): void;
  /** Has the size guard look for documents that have arrived in frames without our code running again. */
  guardFrames(): void;
  /** The foreground work that is open, for the message of a time-out. */
  pending(): string[];
  /** Stops the page and puts web storage back. Says whether the page, or a worker of it, may have written to a database. */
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
  controls: ControlsKnown;
  /** For a check: there is a `sync` as soon as the page is ready, so that the host can look at it as it has opened. */
  inspects?: boolean;
  /** Moves the running app to this address first, without a load. */
  navigateTo?: string;
}

/** What the host knows of a site's controls. */
export interface ControlsKnown {
  /** Only what is marked as a disclosure may be pressed. */
  isSignedIn: boolean;
  /** Every control that does not look like an action is pressed, on every page. */
  pressesAll: boolean;
  /** The keys of trials that need not be made again. */
  settled: string[];
  /** The shapes of controls that have replaced a page with another view. They are pressed last, and only for links. */
  leavers: string[];
  /** Kinds of control that have made a page hang or crash. */
  harmful: string[];
}

/** What one menu, or all controls of one kind, led to on a page. */
export interface Trial {
  key: string;
  /** Where else that holds: on every page, once several pages have agreed, or on no other, since it added text. */
  holds: 'everywhere' | 'if-repeated' | 'nowhere';
  links: SnapshotElement[];
  routes: string[];
}

export interface ControlLessons {
  trials: Trial[];
  /** The settled keys that this page has. */
  recalled: string[];
  leavers: string[];
}

export type Reply =
  /** `ready`: the page has loaded, and is being scrolled. With `pressing`, the host must refuse requests that could write. */
  | { kind: 'sync'; ready: boolean; pressing?: string; extraMs: number }
  | { kind: 'too-large' }
  /** The document that was being read has given way to this one. */
  | { kind: 'new-document' }
  | ({ kind: 'done'; state: PageState; scripts?: ScriptReport } & CaptureResult);

/** What the page has stored, as far as a script can see it. */
export interface PageState {
  storage: OriginStorage;
  /** False if a sandbox keeps the page from its origin's storage. `storage` is then empty, whatever the origin holds. */
  hasStorage: boolean;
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
  presses: PressReport[];
  lessons: ControlLessons;
  /** A press replaced the page before all of it was read. */
  wasCutShort: boolean;
  unread?: Unread;
  /** The page was clicked, or its timers took something away, so it is no base for another route. */
  disturbed: boolean;
  /** The page has read the empty stand-in answer to a refused request. */
  hasReadStandIn: boolean;
  /** The page ran a worker, whose requests the host cannot see. */
  usedWorker: boolean;
  hasRouter: boolean;
}
