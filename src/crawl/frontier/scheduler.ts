import type { LoadResult } from '../../load/page-loader.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { CrawlScope } from '../hosts/crawl-scope.ts';
import type { Host } from '../hosts/host.ts';
import type { Revisits } from '../recrawl/revisits.ts';
import type { Frontier } from './frontier.ts';

export interface Task {
  page: PageRecord;
  host: Host;
  /** How often the page has been tried before. */
  retries: number;
  /** It timed out, perhaps only for sharing the machine with other pages, so it goes when those are done. */
  goesLast?: boolean;
  /** The page has an outcome already, which this visit replaces. It counts toward no cap. */
  isSecondLook?: boolean;
  minWaitMs?: number;
  /** The page is not due, and this is its result from the cache. It makes no request, so it is not throttled. */
  cached?: LoadResult;
}

export interface TaskFilter {
  /** Pages deeper than this wait. */
  depth: number;
  /** Whether a page that has not been tried yet may start there. */
  newPages: (host: Host) => boolean;
  /** More URLs of known shapes wait for the open pages of newer ones, whose links may deserve the visit more. */
  waitsForNewShapes: boolean;
}

/** Picks the next task: origins alternate, each under its own throttle, and retries go first once they are due. */
export class Scheduler {
  readonly open: Set<Task> = new Set();
  readonly #retries = new Map<Task, number>();
  readonly #frontier: Frontier;
  readonly #scope: CrawlScope;
  readonly #byLevel: boolean;
  readonly #revisits: Revisits | undefined;
  #lastHost = 0;

  /** `byLevel`: no page starts before all shallower ones are done, which makes every depth the true one. */
  constructor(frontier: Frontier, scope: CrawlScope, byLevel: boolean, revisits?: Revisits) {
    this.#frontier = frontier;
    this.#scope = scope;
    this.#byLevel = byLevel;
    this.#revisits = revisits;
  }

  /** The pages that have left the frontier and have no outcome yet: those that are open or wait for a retry. */
  get unsettled(): number {
    let count = this.#retries.size;
    for (const { page } of this.open) if (!page.outcome) count += 1;
    return count;
  }

  /** A task, which is now open; or the time when there may be one; or infinity if only an open visit can bring one. */
  next(filter: TaskFilter, now: number): Task | number {
    const hosts = [...this.#scope.hosts.values()];
    const depth = Math.min(
      filter.depth,
      this.#byLevel ? this.#shallowest(hosts.filter(filter.newPages)) : Number.POSITIVE_INFINITY,
    );
    let soonest = Number.POSITIVE_INFINITY;
    const isDue = (host: Host, at: number): boolean => {
      if (host.open >= (host.isPrimed ? host.maxOpen : 1)) return false;
      soonest = Math.min(soonest, Math.max(at, host.throttle.readyAt));
      return Math.max(at, host.throttle.readyAt) <= now;
    };

    const retry = (last: boolean): Task | undefined => {
      for (const [task, dueAt] of this.#retries) {
        if (task.goesLast === last && isDue(task.host, dueAt) && this.#retries.delete(task))
          return this.#start(task, now);
      }
      return undefined;
    };

    const due = retry(false);
    if (due) return due;
    for (const host of this.#inTurn(hosts).filter(filter.newPages)) {
      const page = this.#frontier.peek(host);
      if (!page || page.depth > depth) continue;
      if (filter.waitsForNewShapes && this.#hasNewerShapeOpen(page)) continue;
      const cached = this.#revisits?.restore(page);
      if (!cached && !isDue(host, now)) continue;
      this.#lastHost = hosts.indexOf(host);
      this.#frontier.take(page);
      return this.#start({ page, host, retries: 0, cached }, now);
    }
    const isQuiet = soonest === Number.POSITIVE_INFINITY && [...this.open].every(({ goesLast }) => goesLast);
    return (isQuiet && retry(true)) || soonest;
  }

  end(task: Task): void {
    this.open.delete(task);
    task.host.open -= 1;
  }

  retryAt(task: Task, dueAt: number, goesLast: boolean): void {
    this.#retries.set({ ...task, retries: task.retries + 1, goesLast }, dueAt);
  }

  lookAgainAt(task: Pick<Task, 'page' | 'host' | 'minWaitMs'>, dueAt: number): void {
    this.#retries.set({ ...task, retries: 0, goesLast: false, isSecondLook: true }, dueAt);
  }

  /** Returns the pages that wait for a retry to the frontier, as when the crawl stops. */
  dropRetries(): void {
    for (const { page, isSecondLook } of this.#retries.keys()) if (!isSecondLook) this.#frontier.putBack(page);
    this.#retries.clear();
  }

  /** Those with the fewest open pages go first, or a slow origin would end up holding every tab. */
  #inTurn(hosts: Host[]): Host[] {
    const first = this.#lastHost + 1;
    return [...hosts.slice(first), ...hosts.slice(0, first)].sort((a, b) => a.open - b.open);
  }

  #hasNewerShapeOpen(page: PageRecord): boolean {
    const { patterns } = this.#frontier;
    return [...this.open].some((task) => patterns.turnOf(task.page) < patterns.turnOf(page));
  }

  #start(task: Task, now: number): Task {
    this.open.add(task);
    task.host.open += 1;
    if (!task.cached) task.host.throttle.start(now);
    return task;
  }

  #shallowest(hosts: Host[]): number {
    const underway = [...this.open, ...this.#retries.keys()].map(({ page }) => page.depth);
    const queued = hosts.flatMap((host) => this.#frontier.peek(host)?.depth ?? []);
    return Math.min(...underway, ...queued);
  }
}
