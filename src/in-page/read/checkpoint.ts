import { STUB_CHARS } from '../../model/page-content.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { HORIZON_MS, type Timer } from '../clock.ts';
import type { Tracker } from '../tracker.ts';
import { merge } from './merge.ts';
import { lengthOf, shownText } from './shown-text.ts';
import { takeSnapshot } from './snapshot.ts';

const MAX_SAVES = 12;

/** Saves the page before slow timers run, so that what they take away (text, or the page itself) is still read. */
export class Checkpoint {
  /** A timer has replaced the page: what it shows now is not to be read. */
  overrules = false;
  #saved: { snapshot: Snapshot; runs: string[]; additions: number; mutations: number } | undefined;
  #saves = 0;
  readonly #departures: number;
  readonly #tracker: Tracker;

  constructor(tracker: Tracker) {
    this.#tracker = tracker;
    this.#departures = tracker.departures;
    tracker.clock.beforeSlowTimer = (timer) => this.#save(timer);
    tracker.holdsPage = () => lengthOf(this.#saved?.runs ?? []) >= STUB_CHARS;
  }

  /** The page as it is now, with what timers took from it. */
  read(): Snapshot {
    const saved = this.#saved;
    this.overrules ||= this.#tracker.departures > this.#departures;
    if (saved && (this.overrules || saved.mutations === this.#tracker.text.counts.mutations)) {
      return this.overrules ? saved.snapshot : { ...saved.snapshot, url: location.href };
    }
    const now = { url: location.href, root: takeSnapshot(this.#tracker) };
    if (!saved || (now.url !== saved.snapshot.url && lengthOf(saved.runs) < STUB_CHARS)) return now;

    const { runs } = shownText(now.root);
    const lost = lengthOf(without(saved.runs, runs));
    const gained = lengthOf(without(runs, saved.runs));
    const hadLength = lengthOf(saved.runs);
    this.overrules = hadLength >= STUB_CHARS && lost > 2 * gained && 2 * lost > hadLength;
    if (this.overrules) return saved.snapshot;
    return lost > 0 && lost > 2 * gained ? { ...now, root: merge(saved.snapshot.root, now.root) } : now;
  }

  close(): void {
    this.#tracker.clock.beforeSlowTimer = () => {};
  }

  #save(timer: Timer): void {
    const { work, text } = this.#tracker;
    const isStillLoading = timer.delayMs <= HORIZON_MS && work.foreground.some((task) => task.kind !== 'socket');
    if (isStillLoading || this.#saved?.additions === text.counts.additions || this.#saves++ >= MAX_SAVES) return;
    try {
      const snapshot = this.read();
      const { runs, isBlank } = shownText(snapshot.root);
      if (!this.overrules && !isBlank) this.#saved = { snapshot, runs, ...text.counts };
    } catch {
      // A page too large to save is refused when it is read. Its timer must still run.
    }
  }
}

/** Numbers are passed over: a counter that ticks has neither lost nor gained text. */
function without(runs: string[], others: string[]): string[] {
  const gist = (run: string): string => run.replace(/\d+/g, '0');
  const known = new Set(others.map(gist));
  return runs.filter((run) => !known.has(gist(run)));
}
