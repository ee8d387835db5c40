import type { Capacity } from '../../model/visit.ts';
import { PLAIN_REQUESTS } from '../capacity.ts';
import { crashedVisit } from './packed-visit.ts';
import type { PendingVisit, RemoteWorker } from './remote-worker.ts';

/** After one death a page is a suspect and runs alone on a worker, so a second death is not another page's fault. */
const MAX_DEATHS = 2;
const KILLED = `${MAX_DEATHS} workers died while they read it`;

type Kind = 'tabs' | 'requests';
type Assigned = Record<Kind, Set<PendingVisit>> & { suspect?: PendingVisit };

/** Decides which worker gets which page. It hands out no more than a worker can start at once. */
export class Dispatcher implements Capacity {
  /** Neither is ever 0, or a crawl with no worker would take itself for finished. */
  tabs = 1;
  requests = 1;
  readonly #listeners: (() => void)[] = [];
  readonly #assignments = new Map<RemoteWorker, Assigned>();
  readonly #holders = new Map<PendingVisit, RemoteWorker>();
  #waiting = new Set<PendingVisit>();
  /** How many workers were lost while they held a page. */
  readonly #deaths = new Map<string, number>();
  #lastFreed: RemoteWorker | undefined;
  readonly #needsOneBrowser: boolean;

  /** `needsOneBrowser`: two browsers would invalidate each other's single-use refresh tokens. */
  constructor(needsOneBrowser: boolean) {
    this.#needsOneBrowser = needsOneBrowser;
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** Pages wait, and there is no worker to take them. */
  get isStarved(): boolean {
    return this.#waiting.size > 0 && this.#assignments.size === 0;
  }

  add(pending: PendingVisit): void {
    if (this.#deathsOf(pending) >= MAX_DEATHS) return pending.resolve(crashedVisit(pending.request, KILLED));
    this.#waiting.add(pending);
    this.#dispatch();
  }

  /** Frees the slot of a visit that has been resolved or rejected. */
  finish(pending: PendingVisit): void {
    this.#waiting.delete(pending);
    const worker = this.#holders.get(pending);
    const assigned = worker && this.#assignments.get(worker);
    if (assigned) {
      this.#holders.delete(pending);
      assigned[kindOf(pending)].delete(pending);
      if (assigned.suspect === pending) {
        assigned.suspect = undefined;
        this.#deaths.delete(pageOf(pending));
      }
      if (kindOf(pending) === 'tabs') this.#lastFreed = worker;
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

  join(worker: RemoteWorker): void {
    this.#assignments.set(worker, { tabs: new Set(), requests: new Set() });
    this.#recount();
    this.#dispatch();
  }

  /** Requeues the workers' pages at the front. `died`: one of those pages may be the cause. */
  leave(workers: RemoteWorker[], { died }: { died: boolean }): void {
    const visits = [...this.#holders].filter(([, worker]) => workers.includes(worker)).map(([pending]) => pending);
    for (const worker of workers) this.#assignments.delete(worker);
    this.#recount();
    for (const pending of visits) {
      this.#holders.delete(pending);
      if (died) this.#deaths.set(pageOf(pending), this.#deathsOf(pending) + 1);
    }
    const givenUp = visits.filter((pending) => this.#deathsOf(pending) >= MAX_DEATHS);
    this.#waiting = new Set([...visits.filter((pending) => !givenUp.includes(pending)), ...this.#waiting]);
    for (const pending of givenUp) pending.resolve(crashedVisit(pending.request, KILLED));
    this.#dispatch();
  }

  #recount(): void {
    const workers = this.#workers();
    this.tabs = workers.reduce((sum, { tabs }) => sum + tabs, 0) || 1;
    this.requests = Math.max(this.tabs, workers.length * PLAIN_REQUESTS);
    for (const listener of this.#listeners) listener();
  }

  #dispatch(): void {
    const full = new Set<Kind>();
    for (const pending of this.#waiting) {
      if (full.has(kindOf(pending))) continue;
      const isSuspect = this.#deathsOf(pending) > 0;
      const [worker, assigned] = this.#choose(pending, isSuspect) ?? [];
      // A suspect needs a worker to itself, and none would fall idle if the pages behind it went first.
      if (!worker && isSuspect) return;
      if (!worker || !assigned) {
        full.add(kindOf(pending));
        continue;
      }
      this.#waiting.delete(pending);
      this.#holders.set(pending, worker);
      assigned[kindOf(pending)].add(pending);
      if (isSuspect) assigned.suspect = pending;
      worker.take(pending);
    }
  }

  #choose(pending: PendingVisit, isSuspect: boolean): [RemoteWorker, Assigned] | undefined {
    const kind = kindOf(pending);
    let [best, bestShare]: [[RemoteWorker, Assigned] | undefined, number] = [undefined, 1];
    for (const worker of this.#workers()) {
      const assigned = this.#assignments.get(worker);
      if (!assigned || assigned.suspect || (isSuspect && assigned.tabs.size + assigned.requests.size > 0)) continue;
      const share = assigned[kind].size / (kind === 'tabs' ? worker.tabs : PLAIN_REQUESTS);
      // As in a local pool, an in-app route goes to the worker whose warm tab has just become free.
      if (share < 1 && pending.request.path === 'in-app' && worker === this.#lastFreed) return [worker, assigned];
      if (share < bestShare) [best, bestShare] = [[worker, assigned], share];
    }
    return best;
  }

  #workers(): RemoteWorker[] {
    const all = [...this.#assignments.keys()];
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
