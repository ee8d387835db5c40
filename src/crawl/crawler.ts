import { setMaxListeners } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import type { LoadResult } from '../load/page-loader.ts';
import type { Shortcuts } from '../load/shortcuts/shortcuts.ts';
import type { Job } from '../model/job.ts';
import type { LoadPath } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Capacity } from '../model/visit.ts';
import { graceMs } from '../model/work-key.ts';
import type { Notices } from '../runtime/notices.ts';
import { urlKey } from '../url/normalize.ts';
import { Caps } from './caps.ts';
import type { Frontier } from './frontier/frontier.ts';
import { backOffMs } from './frontier/retry.ts';
import { Scheduler, type Task } from './frontier/scheduler.ts';
import type { Seeds } from './frontier/seeds.ts';
import { SlowRequests } from './frontier/slow-requests.ts';
import type { CrawlScope } from './hosts/crawl-scope.ts';
import type { Host } from './hosts/host.ts';
import type { Recorder } from './recorder.ts';
import type { Revisits } from './recrawl/revisits.ts';

export interface CrawlParts {
  job: Job;
  scope: CrawlScope;
  frontier: Frontier;
  seeds: Seeds;
  shortcuts: Shortcuts;
  recorder: Recorder;
  revisits?: Revisits;
  notices: Notices;
  capacity: Capacity;
}

/** What was wrong for a moment, as during a deploy, gets this long to pass before the second look. */
const SECOND_LOOK_GAP_MS = 2000;
const NEAR_CAP_BATCHES = 8;

/** The loop: it starts visits while the scheduler has tasks and no cap is hit, and records each as it ends. */
export class Crawler {
  readonly paths: Record<LoadPath, number> = { full: 0, 'in-app': 0, plain: 0, revalidated: 0, 'not-due': 0 };
  readonly caps: Caps;
  readonly slowRequests: SlowRequests = new SlowRequests();
  /** The pages whose second look has not come to an end. */
  readonly awaitingLook: Set<PageRecord> = new Set();
  readonly #revoked = new Set<string>();
  #done = 0;
  #wake: () => void = () => {};
  readonly #parts: CrawlParts;
  readonly #scheduler: Scheduler;

  constructor(parts: CrawlParts) {
    const { job, frontier, scope, revisits } = parts;
    this.#parts = parts;
    this.caps = new Caps(job);
    this.#scheduler = new Scheduler(frontier, scope, job.maxDepth !== undefined && job.ranker === 'breadth', revisits);
    parts.capacity.onChange?.(() => this.#wake());
  }

  /** Counts visited pages toward the caps, as those of an interrupted run. With -1 it takes them off again. */
  countVisited(visited: PageRecord[], each: 1 | -1 = 1): void {
    for (const { key } of visited) this.caps.count(this.#parts.scope.hostOf(key)?.origin ?? '', each);
    this.#done += each * visited.length;
  }

  get backlog(): number {
    return this.#parts.frontier.queued + this.#scheduler.open.size;
  }

  /** Takes back the visits of these pages, which then count toward no cap or total, and queues them again. */
  revoke(urls: string[]): void {
    for (const url of urls) this.#revoked.add(urlKey(url));
  }

  /** Has the next `drain` load these pages once more, in full. Until then their first readings stand. */
  lookAgain(pages: PageRecord[], minWaitMs?: number): void {
    for (const page of pages) {
      this.awaitingLook.add(page);
      const host = this.#parts.scope.hostOf(page.key);
      const waitMs = Math.min(SECOND_LOOK_GAP_MS, (page.readAt ?? 0) + SECOND_LOOK_GAP_MS - Date.now());
      if (host) this.#scheduler.lookAgainAt({ page, host, minWaitMs }, performance.now() + waitMs);
    }
  }

  /** Visits all that is queued down to `depth`. On `stop`, open visits are given up and their pages stay queued. */
  async drain(stop: AbortSignal, depth: number = Number.POSITIVE_INFINITY): Promise<void> {
    const scheduler = this.#scheduler;
    const halt = new AbortController();
    const signal = AbortSignal.any([stop, halt.signal]);
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => this.#wake());
    const newPages = ({ origin }: Host): boolean => !this.caps.met && !this.caps.isSpent(origin);

    for (;;) {
      this.#requeueRevoked();
      const isFull = signal.aborted || scheduler.open.size >= this.#maxOpen;
      const filter = { depth, newPages, waitsForNewShapes: this.#isCapNear };
      const next = isFull ? Number.POSITIVE_INFINITY : scheduler.next(filter, performance.now());
      if (typeof next === 'object') {
        void this.#visit(next, signal)
          .catch((error: unknown) => halt.abort(error))
          .finally(() => {
            scheduler.end(next);
            this.#wake();
          });
        continue;
      }
      if (next === Number.POSITIVE_INFINITY && scheduler.open.size === 0) break;
      const timer = Number.isFinite(next) ? setTimeout(() => this.#wake(), next - performance.now()) : undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      clearTimeout(timer);
    }
    scheduler.dropRetries();
    this.#parts.recorder.save();
    halt.signal.throwIfAborted();
  }

  get #maxOpen(): number {
    const { job, capacity } = this.#parts;
    // No more requests carry one session's cookies at once than a browser would send.
    const needsTabs = job.render === 'always' || job.session !== undefined || job.login !== undefined;
    return job.concurrency ?? capacity[needsTabs ? 'tabs' : 'requests'];
  }

  /** What starts side by side now would use up much of what `--max-pages` leaves. */
  get #isCapNear(): boolean {
    return this.#parts.job.ranker === 'breadth' && this.caps.pagesLeft <= NEAR_CAP_BATCHES * this.#maxOpen;
  }

  /** Queues the revoked pages again. One that is not recorded yet waits for a later call. */
  #requeueRevoked(): void {
    if (this.#revoked.size === 0) return;
    const { frontier } = this.#parts;
    const pages = [...this.#revoked]
      .flatMap((key) => frontier.pages.get(key) ?? [])
      .filter(({ path }) => path !== undefined);
    for (const { key, path } of pages) {
      this.#revoked.delete(key);
      if (path) this.paths[path] -= 1;
    }
    this.countVisited(pages, -1);
    if (pages.length > 0) frontier.reopen(pages);
  }

  async #visit(task: Task, signal: AbortSignal): Promise<void> {
    const { job, frontier, shortcuts, notices, seeds } = this.#parts;
    const { page, host, retries, cached, isSecondLook = false } = task;
    if (retries === 0 && !isSecondLook) this.caps.count(host.origin, 1);
    try {
      // Without a pause, a site that is not due would keep signals and timers waiting until it is done.
      if (cached) return this.#record(task, await breathe(cached));
      const isRetry = retries > 0 || isSecondLook;
      const minWaitMs = task.minWaitMs ?? (retries > 0 ? graceMs(job.timeoutMs) : undefined);
      const readAt = Date.now();
      const read = { ...(await shortcuts.read({ url: page.url, host, signal, isRetry, minWaitMs })), readAt };
      this.slowRequests.observe(read.visit);
      const waitMs = backOffMs(read.visit, read.classifications, host, retries, job.maxRetries);
      const timedOut = read.visit.kind === 'failed' && read.visit.rule === 'timeout';
      if (waitMs !== undefined) {
        if (retries === 1)
          notices.info(`Some pages of ${host.origin} keep failing. Each is tried again before it counts.`);
        return this.#scheduler.retryAt(task, performance.now() + waitMs, timedOut);
      }
      const isNewSeed = page.depth === 0 && !isSecondLook;
      // A seed's redirect may move the scope, so it is followed before it is recorded.
      if (isNewSeed) await seeds.follow(page.url, read);
      // A seed that has moved is one page, though it takes two visits.
      if (isNewSeed && read.visit.kind === 'refused-hop') this.caps.count(host.origin, -1);
      this.#record(task, read);
    } catch (error) {
      if (!signal.aborted) throw error;
      if (!isSecondLook) frontier.putBack(page);
    }
  }

  #record({ page, host, isSecondLook }: Task, read: LoadResult): void {
    const { visit, classifications } = read;
    const { frontier, recorder, notices } = this.#parts;
    if (visit.kind === 'loaded' && !host.isPrimed) {
      host.session = visit.session ?? host.session;
      host.isPrimed = true;
    }
    // If no seed gives a page, the host's other pages must not wait for its cookies.
    host.isPrimed ||= page.depth > 0 || visit.path === 'revalidated';
    const { admitted } = frontier;
    recorder.record(page, read);

    const [asked, arrived] = classifications;
    const { url, outcome } = arrived ?? asked;
    this.paths[visit.path] += 1;
    if (isSecondLook) return void this.awaitingLook.delete(page);
    this.#done += 1;
    this.caps.ended(outcome, frontier.admitted > admitted);
    const queued = frontier.queued + this.#scheduler.unsettled;
    const progress = { done: this.#done, queued, failed: this.caps.failed };
    notices.emit({ type: 'page', url, outcome, path: visit.path, durationMs: visit.durationMs, progress });
  }
}
