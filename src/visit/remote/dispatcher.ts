import type { Capacity, Visit, VisitRequest } from '../../model/visit.ts';
import { PLAIN_REQUESTS } from '../capacity.ts';

/** The second worker had nothing else to do for the crawl, so that no page is blamed for its neighbour. */
const MOST_DEATHS = 2;

/** A visit that has been asked for and has not ended. */
export interface Errand {
  readonly request: VisitRequest;
  readonly signal: AbortSignal;
  resolve(visit: Visit): void;
  reject(reason: unknown): void;
}

/** A worker, as far as the choice between workers goes. */
export interface Taker {
  readonly tabs: number;
  readonly isLeaving: boolean;
  take(errand: Errand): void;
  cancel(errand: Errand): void;
}

type Kind = 'tabs' | 'requests';
type Load = Record<Kind, Set<Errand>> & { suspect?: Errand };

/** Decides which worker gets which page. It hands out no more than a worker can start at once. */
export class Dispatcher implements Capacity {
  /** Neither is ever 0, or a crawl with no worker would take itself for finished. */
  tabs = 1;
  requests = 1;
  readonly #listeners: (() => void)[] = [];
  readonly #loads = new Map<Taker, Load>();
  readonly #holders = new Map<Errand, Taker>();
  #waiting = new Set<Errand>();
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

  add(errand: Errand): void {
    if (this.#deathsOf(errand) >= MOST_DEATHS) return errand.resolve(deadly(errand.request));
    this.#waiting.add(errand);
    this.#dispatch();
  }

  /** The errand has ended, one way or another. */
  finish(errand: Errand): void {
    this.#waiting.delete(errand);
    const taker = this.#holders.get(errand);
    const load = taker && this.#loads.get(taker);
    if (load) {
      this.#holders.delete(errand);
      load[kindOf(errand)].delete(errand);
      if (load.suspect === errand) {
        load.suspect = undefined;
        this.#deaths.delete(pageOf(errand));
      }
      if (kindOf(errand) === 'tabs') this.#lastFreed = taker;
    }
    this.#dispatch();
  }

  cancel(errand: Errand, reason: unknown): void {
    this.#holders.get(errand)?.cancel(errand);
    errand.reject(reason);
  }

  rejectWaiting(reason: unknown): void {
    for (const errand of this.#waiting) errand.reject(reason);
  }

  join(taker: Taker): void {
    this.#loads.set(taker, { tabs: new Set(), requests: new Set() });
    this.#recount();
    this.#dispatch();
  }

  /** Their pages go to others, ahead of those that wait. `died`: one of those pages may be the cause. */
  leave(takers: Taker[], { died }: { died: boolean }): void {
    const errands = [...this.#holders].filter(([, taker]) => takers.includes(taker)).map(([errand]) => errand);
    for (const taker of takers) this.#loads.delete(taker);
    this.#recount();
    for (const errand of errands) {
      this.#holders.delete(errand);
      if (died) this.#deaths.set(pageOf(errand), this.#deathsOf(errand) + 1);
    }
    const givenUp = errands.filter((errand) => this.#deathsOf(errand) >= MOST_DEATHS);
    this.#waiting = new Set([...errands.filter((errand) => !givenUp.includes(errand)), ...this.#waiting]);
    for (const errand of givenUp) errand.resolve(deadly(errand.request));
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
    for (const errand of this.#waiting) {
      if (full.has(kindOf(errand))) continue;
      const isSuspect = this.#deathsOf(errand) > 0;
      const [taker, load] = this.#choose(errand, isSuspect) ?? [];
      // A suspect needs a worker to itself, and none would fall idle if the pages behind it went first.
      if (!taker && isSuspect) return;
      if (!taker || !load) {
        full.add(kindOf(errand));
        continue;
      }
      this.#waiting.delete(errand);
      this.#holders.set(errand, taker);
      load[kindOf(errand)].add(errand);
      if (isSuspect) load.suspect = errand;
      taker.take(errand);
    }
  }

  #choose(errand: Errand, isSuspect: boolean): [Taker, Load] | undefined {
    const kind = kindOf(errand);
    let [best, bestShare]: [[Taker, Load] | undefined, number] = [undefined, 1];
    for (const taker of this.#takers()) {
      const load = this.#loads.get(taker);
      if (!load || load.suspect || (isSuspect && load.tabs.size + load.requests.size > 0)) continue;
      const share = load[kind].size / (kind === 'tabs' ? taker.tabs : PLAIN_REQUESTS);
      // As in a local pool, a route goes to the tab that has just shown one.
      if (share < 1 && errand.request.path === 'in-app' && taker === this.#lastFreed) return [taker, load];
      if (share < bestShare) [best, bestShare] = [[taker, load], share];
    }
    return best;
  }

  #takers(): Taker[] {
    const all = [...this.#loads.keys()];
    return (this.#needsOneBrowser ? all.slice(0, 1) : all).filter(({ isLeaving }) => !isLeaving);
  }

  #deathsOf(errand: Errand): number {
    return this.#deaths.get(pageOf(errand)) ?? 0;
  }
}

function kindOf({ request }: Errand): Kind {
  return request.path === 'plain' ? 'requests' : 'tabs';
}

function pageOf(errand: Errand): string {
  return `${kindOf(errand)} ${errand.request.url}`;
}

function deadly({ url, path }: VisitRequest): Visit {
  const reason = `${MOST_DEATHS} workers died while they read it`;
  return { url, path, hops: [], durationMs: 0, kind: 'failed', rule: 'crash', reason };
}
