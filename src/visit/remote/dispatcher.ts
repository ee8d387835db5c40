import type { Capacity, Visit, VisitRequest } from '../../model/visit.ts';
import { PLAIN_REQUESTS } from '../capacity.ts';

/** The second worker had nothing else to do for the crawl, so that no page is blamed for its neighbour. */
const MAX_DEATHS = 2;

/** A visit that has been asked for and has not ended. */
export interface PendingVisit {
  readonly request: VisitRequest;
  readonly signal: AbortSignal;
  resolve(visit: Visit): void;
  reject(reason: unknown): void;
}

/** A worker, as far as the choice between workers goes. */
export interface Taker {
  readonly tabs: number;
  readonly isLeaving: boolean;
  take(pending: PendingVisit): void;
  cancel(pending: PendingVisit): void;
}

type Kind = 'tabs' | 'requests';
type Load = Record<Kind, Set<PendingVisit>> & { suspect?: PendingVisit };

/** Decides which worker gets which page. It hands out no more than a worker can start at once. */
export class Dispatcher implements Capacity {
  /** Neither is ever 0, or a crawl with no worker would take itself for finished. */
  tabs = 1;
  requests = 1;
  readonly #listeners: (() => void)[] = [];
  readonly #loads = new Map<Taker, Load>();
  readonly #holders = new Map<PendingVisit, Taker>();
  #waiting = new Set<PendingVisit>();
  /** How many workers were lost while they held a page. */
  readonly #deaths = new Map<string, number>();
  #lastFreed: Taker | undefined;
  readonly #needsOneBrowser: boolean;

  /** `needsOneBrowser`: tokens that work only once would not survive being refreshed by two. */
  constructor(needsOneBrowser: boolean) {
    this.#needsOneBrowser = needsOneBrowser;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Pages wait, and there is no worker to take them. */
  get isStranded(): boolean {
    return this.#waiting.size > 0 && this.#loads.size === 0;
  }

  add(pending: PendingVisit): void {
    if (this.#deathsOf(pending) >= MAX_DEATHS) return pending.resolve(deadly(pending.request));
    this.#waiting.add(pending);
    this.#dispatch();
  }

  /** The visit has ended, one way or another. */
  finish(pending: PendingVisit): void {
    this.#waiting.delete(pending);
    const taker = this.#holders.get(pending);
    const load = taker && this.#loads.get(taker);
    if (load) {
      this.#holders.delete(pending);
      load[kindOf(pending)].delete(pending);
      if (load.suspect === pending) {
        load.suspect = undefined;
        this.#deaths.delete(pageOf(pending));
      }
      if (kindOf(pending) === 'tabs') this.#lastFreed = taker;
    }
    this.#dispatch();
  }

  cancel(pending: PendingVisit, reason: unknown): void {
    this.#holders.get(pending)?.cancel(pending);
    pending.reject(reason);
  }

  rejectWaiting(reason: unknown): void {
    for (const pending of this.#waiting) pending.reject(reason);
  }

  join(taker: Taker): void {
    this.#loads.set(taker, { tabs: new Set(), requests: new Set() });
    this.#recount();
    this.#dispatch();
  }

  /** Their pages go to others, ahead of those that wait. `died`: one of those pages may be the cause. */
  leave(takers: Taker[], { died }: { died: boolean }): void {
    const visits = [...this.#holders].filter(([, taker]) => takers.includes(taker)).map(([pending]) => pending);
    for (const taker of takers) this.#loads.delete(taker);
    this.#recount();
    for (const pending of visits) {
      this.#holders.delete(pending);
      if (died) this.#deaths.set(pageOf(pending), this.#deathsOf(pending) + 1);
    }
    const givenUp = visits.filter((pending) => this.#deathsOf(pending) >= MAX_DEATHS);
    this.#waiting = new Set([...visits.filter((pending) => !givenUp.includes(pending)), ...this.#waiting]);
    for (const pending of givenUp) pending.resolve(deadly(pending.request));
    this.#dispatch();
  }

  #recount(): void {
    const takers = this.#takers();
    this.tabs = takers.reduce((sum, { tabs }) => sum + tabs, 0) || 1;
    this.requests = Math.max(this.tabs, takers.length * PLAIN_REQUESTS);
    for (const listener of this.#listeners) listener();
  }

  #dispatch(): void {
    const full = new Set<Kind>();
    for (const pending of this.#waiting) {
      if (full.has(kindOf(pending))) continue;
      const isSuspect = this.#deathsOf(pending) > 0;
      const [taker, load] = this.#choose(pending, isSuspect) ?? [];
      // A suspect needs a worker to itself, and none would fall idle if the pages behind it went first.
      if (!taker && isSuspect) return;
      if (!taker || !load) {
        full.add(kindOf(pending));
        continue;
      }
      this.#waiting.delete(pending);
      this.#holders.set(pending, taker);
      load[kindOf(pending)].add(pending);
      if (isSuspect) load.suspect = pending;
      taker.take(pending);
    }
  }

  #choose(pending: PendingVisit, isSuspect: boolean): [Taker, Load] | undefined {
    const kind = kindOf(pending);
    let [best, bestShare]: [[Taker, Load] | undefined, number] = [undefined, 1];
    for (const taker of this.#takers()) {
      const load = this.#loads.get(taker);
      if (!load || load.suspect || (isSuspect && load.tabs.size + load.requests.size > 0)) continue;
      const share = load[kind].size / (kind === 'tabs' ? taker.tabs : PLAIN_REQUESTS);
      // As in a local pool, a route goes to the tab that has just shown one.
      if (share < 1 && pending.request.path === 'in-app' && taker === this.#lastFreed) return [taker, load];
      if (share < bestShare) [best, bestShare] = [[taker, load], share];
    }
    return best;
  }

  #takers(): Taker[] {
    const all = [...this.#loads.keys()];
    return (this.#needsOneBrowser ? all.slice(0, 1) : all).filter(({ isLeaving }) => !isLeaving);
  }

  #deathsOf(pending: PendingVisit): number {
    return this.#deaths.get(pageOf(pending)) ?? 0;
  }
}

function kindOf({ request }: PendingVisit): Kind {
  return request.path === 'plain' ? 'requests' : 'tabs';
}

function pageOf(pending: PendingVisit): string {
  return `${kindOf(pending)} ${pending.request.url}`;
}

function deadly({ url, path }: VisitRequest): Visit {
  const reason = `${MAX_DEATHS} workers died while they read it`;
  return { url, path, hops: [], durationMs: 0, kind: 'failed', rule: 'crash', reason };
}
