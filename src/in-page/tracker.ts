import { graceMs, shapeOf } from '../model/work-key.ts';
import { Clock } from './clock.ts';
import { realNow } from './natives.ts';
import { PrintedTimes } from './printed-times.ts';
import type { PageState } from './protocol.ts';
import { Repeats } from './repeats.ts';
import { SizeGuard } from './size-guard.ts';
import { hasStorage, readCookies, readStorage } from './storage.ts';
import { TextWatch } from './text-watch.ts';
import { Work, type WorkKind } from './work.ts';

/** All that is known about a page. Same-origin frames report to the tracker of the top window. */
export class Tracker {
  readonly work: Work = new Work();
  readonly size: SizeGuard = new SizeGuard(() => this.liveRoots());
  readonly text: TextWatch = new TextWatch(() => {
    this.size.check();
    this.work.wake();
  });
  readonly clock: Clock = new Clock(this.work, this.text);
  readonly printedTimes: PrintedTimes = new PrintedTimes();
  readonly repeats: Repeats = new Repeats(this.text);

  /** Every document and shadow root, closed ones included. */
  readonly roots: Set<Document | ShadowRoot> = new Set();
  readonly shadowRoots: WeakMap<Element, ShadowRoot> = new WeakMap();
  /** What listens for scrolling, and what an IntersectionObserver watches. */
  readonly scrollListeners: Set<EventTarget> = new Set();
  readonly observed: Map<Element, { observers: Set<object>; inView: boolean }> = new Map();
  /** A listener on the window or the document captures the scrolling of every box. */
  capturesScrolling = false;

  /** For each request that was answered: the count of additions to the text until then. */
  readonly answered: Map<string, number> = new Map();
  errors: string[] = [];
  /** Addresses that the page went for and was kept from. */
  routes: Set<string> = new Set();
  /** While this returns true, navigations are blocked. */
  holdsPage: () => boolean = () => false;
  /** How many navigations to another path were blocked. */
  departures = 0;
  /** An observer waits for the next frame. */
  needsFrame = false;
  /** The page's own loading is over. Later work is caused by our scrolls and clicks. */
  ready = false;
  /** The kind of control that was pressed last. From the first press on, nothing may be written. */
  pressing: string | undefined;
  /** What the page had stored by then. A press may store a choice, such as a language, that no other page is to see. */
  stateBeforePresses: PageState | undefined;
  /** How often a press has tried to write, to copy or to submit a form. */
  actions = 0;
  /** How far the deadline has moved, for the time that scrolls and presses took. */
  extraMs = 0;
  usedDatabase = false;
  usedWorker = false;
  hasRouter = false;
  hasReadStandIn = false;
  /** The next page is about to load in this tab. */
  retired = false;
  /** The `--wait-for` selector, while nothing matches it. */
  missingSelector: string | undefined;
  /** When the route that is being read was started. */
  readingSince = 0;

  /** The host's value arrives when the capture starts. Work that began earlier uses this default. */
  timeoutMs = 30_000;
  minWaitMs = 0;
  /** After this time, no request that is known as background holds the page. */
  lastHoldAt: number = Number.POSITIVE_INFINITY;
  ownOrigins: string[] = [];

  /** How long a request may stay silent before it counts as a long poll. */
  idleTimeoutMs(origin: string = location.origin): number {
    return this.timeoutMs / (this.#isOwn(origin) ? 3 : 6);
  }

  /**
   * How long a request holds the page although it is known as background. One that only looks like those that hung may
   * be an API that was slow for a moment, so it gets the chance to show that.
   */
  minHoldMs(origin: string, key: string): number {
    if (!this.#isOwn(origin)) return 0;
    return Math.max(this.minWaitMs, this.work.isKnownOnlyByShape(key) ? graceMs(this.timeoutMs) : 0);
  }

  /** A long poll may give text at first and then hang, so a shape that is still open does not count. */
  requestsThatGaveText(): string[] {
    const open = new Set(this.work.open.map(({ key }) => shapeOf(key)));
    const { additions } = this.text.counts;
    return [...this.answered].flatMap(([key, before]) => (before < additions && !open.has(shapeOf(key)) ? key : []));
  }

  /**
   * Opens a task that holds the page for `idleTimeoutMs` at most. Returns the function that ends it. `owner` is the
   * caller's `window`, which may be a frame's: in here, `window` is always the top one.
   */
  begin(kind: WorkKind, key: string, idleTimeoutMs: () => number, owner: Window): () => void {
    const since = realNow();
    return this.work.begin({ kind, key, owner, givesUpAt: () => since + idleTimeoutMs() });
  }

  /** Like `begin`, for work that has no name of its own, so that nothing is learned from it. */
  beginUnnamed(kind: WorkKind, idleTimeoutMs: () => number, owner: Window): () => void {
    const since = realNow();
    return this.work.begin({
      kind,
      key: kind,
      owner,
      givesUpAt: () => since + idleTimeoutMs(),
      wasInVain: () => false,
    });
  }

  get state(): PageState {
    return {
      storage: readStorage(),
      hasStorage: hasStorage(),
      cookies: readCookies(),
      usedDatabase: this.usedDatabase,
    };
  }

  beginPressing(kind: string): void {
    this.stateBeforePresses ??= this.state;
    this.pressing = kind;
  }

  /** Starts afresh for another route of the same app. */
  restart(): void {
    this.readingSince = realNow();
    this.ready = false;
    this.extraMs = 0;
    this.errors = [];
    this.answered.clear();
    this.routes = new Set();
    this.holdsPage = () => false;
    this.work.awaited = {};
    this.text.forget();
    this.repeats.forget();
    this.clock.restart();
    for (const root of this.roots) if (!root.isConnected) this.roots.delete(root);
  }

  addShadowRoot(root: ShadowRoot): void {
    if (this.roots.has(root)) return;
    this.shadowRoots.set(root.host, root);
    this.roots.add(root);
    this.text.observe(root);
  }

  liveRoots(): (Document | ShadowRoot)[] {
    return [...this.roots].filter((root) => ('host' in root ? root.isConnected : root.defaultView !== null));
  }

  #isOwn(origin: string): boolean {
    return origin === location.origin || this.ownOrigins.includes(origin);
  }
}
