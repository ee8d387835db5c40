import { RenderCrawlError } from '../model/errors.ts';
import { lockSites } from '../store/locks.ts';
import { removeRunStore, runFile } from '../store/run-store.ts';
import { type CrawlProcess, startCrawlProcess } from './crawl-process.ts';
import type { CrawlExit } from './crawl-protocol.ts';
import type { Log } from './log.ts';
import type { Policy } from './posted/admit.ts';
import { hasEnded, type RunTracker } from './run-tracker.ts';
import type { Run } from './schemas.ts';
import { found, isExplained, ServiceError } from './service-error.ts';
import type { ServiceStore } from './store/service-store.ts';
import { Timer } from './timer.ts';

/** A site's lock is polled, since no event tells when another process releases it. */
const LOCK_RETRY_MS = 1000;
/** Longer, for a crawl that itself met a lock: with a redirected seed, it finds that out only at its end. */
const LOCKED_CRAWL_RETRY_MS = 10_000;
const SITE_IS_BUSY = 'It waits for another crawl of the same site.';
const CUT_SHORT = 'It was cut short, and goes on where it was.';

interface Active {
  jobId: string;
  sites: string[];
  crawl: CrawlProcess;
  settled: Promise<void>;
}

/** Starts queued runs, oldest first, once their job, their sites and one of `maxRuns` slots are free. */
export class RunQueue {
  readonly #store: ServiceStore;
  readonly #tracker: RunTracker;
  readonly #policy: Policy;
  readonly #log: Log;
  readonly #timer: Timer;
  readonly #active = new Map<string, Active>();
  readonly #notBeforeMs = new Map<string, number>();

  constructor(store: ServiceStore, tracker: RunTracker, policy: Policy, log: Log) {
    this.#store = store;
    this.#tracker = tracker;
    this.#policy = policy;
    this.#log = log;
    this.#timer = new Timer(() => this.#startRuns(), log);
    tracker.events.on('status', () => this.#timer.schedule());
    this.#timer.schedule();
  }

  /** Returns once the crawl's process is gone. The status is stored first, so it holds if the server dies meanwhile. */
  async halt(id: string, status: 'paused' | 'stopped'): Promise<Run> {
    const run = this.#tracker.get(id);
    if (hasEnded(run) && run.status !== status)
      throw new ServiceError('conflict', `The run has ${run.status} already.`);
    this.#tracker.move(id, { status, reason: status === 'stopped' ? 'It was stopped by hand.' : null });
    const active = this.#active.get(id);
    active?.crawl.stop();
    await active?.settled;
    if (status === 'stopped') this.#forget(id);
    return this.#tracker.get(id);
  }

  resume(id: string): Run {
    const run = this.#tracker.get(id);
    if (hasEnded(run)) throw new ServiceError('conflict', `The run has ${run.status}; start a new one.`);
    return run.status === 'paused' ? this.#tracker.move(id, { status: 'queued', reason: null }) : run;
  }

  /** Ends the crawl of a job that is about to be deleted. */
  async release(jobId: string): Promise<void> {
    const ids = this.#store.runs.unfinished(jobId).map(({ id }) => id);
    await Promise.all(ids.map((id) => this.halt(id, 'stopped')));
    for (const active of this.#active.values()) if (active.jobId === jobId) await active.settled;
    this.#forgetLast(jobId);
  }

  /** What is running is queued again, for the next server. */
  async close(): Promise<void> {
    this.#timer.close();
    for (const { crawl } of this.#active.values()) crawl.stop();
    await Promise.all([...this.#active.values()].map(({ settled }) => settled));
  }

  #startRuns(): number | undefined {
    const { runs } = this.#store;
    for (const { id } of runs.withStatus('running')) {
      if (!this.#active.has(id)) this.#tracker.move(id, { status: 'queued', reason: CUT_SHORT });
    }
    let isAnyLockedOut = false;
    for (const run of runs.withStatus('queued')) {
      if (this.#active.size >= this.#policy.maxRuns) break;
      const isJobBusy = [...this.#active.values()].some(({ jobId }) => jobId === run.job_id);
      if (isJobBusy || runs.unfinished(run.job_id)[0]?.id !== run.id) continue;
      try {
        if (this.#start(run)) continue;
        this.#tracker.move(run.id, { status: 'queued', reason: SITE_IS_BUSY });
        isAnyLockedOut = true;
      } catch (error) {
        this.#fail(run.id, error);
      }
    }
    return isAnyLockedOut ? LOCK_RETRY_MS : undefined;
  }

  /** Returns false if one of its sites is taken. */
  #start(run: Run): boolean {
    const { id, job_id: jobId } = run;
    if (performance.now() < (this.#notBeforeMs.get(id) ?? 0)) return false;
    const definition = this.#store.runs.definition(id) ?? found(this.#store.jobs.definition(jobId), 'job');
    const { sites } = definition;
    if (!this.#areFree(sites)) return false;

    this.#forgetLast(jobId);
    this.#store.runs.pin(id, definition);
    const started_at = run.started_at ?? new Date().toISOString();
    this.#tracker.move(id, { status: 'running', reason: null, started_at, attempts: run.attempts + 1 });
    const task = { run, definition, policy: this.#policy };
    const crawl = startCrawlProcess(task, (report) => this.#guarded(() => this.#tracker.record(id, report)));
    const settled = crawl.ended.then((exit) => this.#guarded(() => this.#settle(id, exit)));
    this.#active.set(id, { jobId, sites, crawl, settled });
    return true;
  }

  #areFree(sites: string[]): boolean {
    // A crawl that is just starting has not taken its locks yet.
    const taken = new Set([...this.#active.values()].flatMap((active) => active.sites));
    if (sites.some((site) => taken.has(site))) return false;
    try {
      lockSites(this.#policy.dataDir, sites).release();
      return true;
    } catch (error) {
      if (error instanceof RenderCrawlError && error.code === 'locked') return false;
      throw error;
    }
  }

  #settle(id: string, exit: CrawlExit): void {
    this.#active.delete(id);
    this.#timer.schedule();
    const { status } = this.#tracker.get(id);
    if (exit.kind === 'locked') this.#notBeforeMs.set(id, performance.now() + LOCKED_CRAWL_RETRY_MS);
    if (exit.kind !== 'ended') {
      const reason = exit.kind === 'locked' ? SITE_IS_BUSY : CUT_SHORT;
      if (status === 'running') this.#tracker.move(id, { status: 'queued', reason });
      return;
    }
    if (exit.stack) this.#log.error({ run_id: id, stack: exit.stack }, 'render-crawl has a bug; please report it.');
    // A crawl may have ended just before it received a pause or a stop.
    this.#tracker.move(id, exit.run);
    // The map shows why a run failed, until the job's next one starts.
    if (exit.run.status !== 'failed') this.#forget(id);
  }

  #fail(id: string, error: unknown): void {
    if (!isExplained(error)) this.#log.error(error, 'A run could not start.');
    const reason = isExplained(error) ? error.message : "It could not start; the server's log tells more.";
    this.#tracker.move(id, { status: 'failed', reason });
    this.#forget(id);
  }

  #forgetLast(jobId: string): void {
    for (const { id } of this.#store.runs.list(jobId, 'failed', { limit: 1 }).items) this.#forget(id);
  }

  #forget(id: string): void {
    this.#notBeforeMs.delete(id);
    removeRunStore(runFile(this.#policy.dataDir, id));
  }

  /** A full disk must not end the server, which can still search. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#log.error(error, 'The state of a run could not be stored.');
    }
  }
}
