import type { SnapshotElement } from '../../model/snapshot.ts';
import { withoutFragment } from '../../model/url-parts.ts';
import { realNow } from '../natives.ts';
import type { Tracker } from '../tracker.ts';
import { merge } from './merge.ts';
import { type Sync, settle } from './settle.ts';
import { lengthOf, shownText } from './shown-text.ts';
import { takeSnapshot } from './snapshot.ts';

/** How far the clock may be moved for what one scroll or click has started. */
const ACTION_BUDGET_MS = 2500;

export interface Effect {
  added: boolean;
  removed: boolean;
  /** The action made the page go for another address. */
  departed: boolean;
}

/** Does to a loaded page what a person would, and gathers all that it shows meanwhile. */
export class PageDriver {
  readonly tracker: Tracker;
  #gathered: SnapshotElement;
  #mutations: number;
  readonly #unfoldingRoutes = new Set<string>();
  readonly #sync: Sync;
  readonly #stopsAt: number;

  constructor(tracker: Tracker, sync: Sync, first: SnapshotElement, stopsAt: number) {
    this.tracker = tracker;
    this.#sync = sync;
    this.#gathered = first;
    this.#mutations = tracker.text.counts.mutations;
    this.#stopsAt = stopsAt;
    tracker.holdsPage = () => true;
  }

  get hasTime(): boolean {
    return realNow() < this.#stopsAt;
  }

  /** Does something to the page and waits for all that follows from it. */
  async act(kind: 'scroll' | 'click', action: () => void): Promise<Effect> {
    const { tracker } = this;
    if (kind === 'click' && !tracker.clicking) {
      tracker.clicking = true;
      await this.#sync();
    }
    const before = { ...tracker.text.counts, departures: tracker.departures };
    tracker.clock.renew(ACTION_BUDGET_MS);
    tracker.repeats.forget();
    tracker.work.stir(kind);
    action();
    await settle(tracker, this.#sync);
    const after = tracker.text.counts;
    return {
      added: after.additions !== before.additions,
      removed: after.removals !== before.removals,
      departed: tracker.departures !== before.departures,
    };
  }

  /** Adds what the page shows now to what it has shown. */
  gather(): void {
    const { mutations } = this.tracker.text.counts;
    if (mutations !== this.#mutations) this.#gathered = merge(this.#gathered, takeSnapshot(this.tracker));
    this.#mutations = mutations;
  }

  /** All that the page has shown. */
  result(): SnapshotElement {
    this.gather();
    if (this.#unfoldingRoutes.size > 0) unlink(this.#gathered, this.#unfoldingRoutes);
    return this.#gathered;
  }

  /** A hash route that has only unfolded a part of this page is no page, so links to it are dropped. */
  recordUnfolding(route: string): void {
    if (withoutFragment(route) !== withoutFragment(location.href)) return;
    this.tracker.routes.delete(route);
    this.#unfoldingRoutes.add(route);
  }

  /** Whether nearly all that was gathered is still there, as when a "route" has only unfolded a part of the page. */
  stillShowsPage(): boolean {
    const { runs } = shownText(this.#gathered);
    const shown = new Set(shownText(takeSnapshot(this.tracker)).runs);
    return lengthOf(runs.filter((run) => shown.has(run))) >= 0.95 * lengthOf(runs);
  }

  /** Passes over what the page shows now. */
  ignore(): void {
    this.#mutations = this.tracker.text.counts.mutations;
  }
}

function unlink(element: SnapshotElement, routes: Set<string>): void {
  if (routes.has(element.attrs.href ?? '')) delete element.attrs.href;
  for (const child of element.children) if (typeof child !== 'string') unlink(child, routes);
}
