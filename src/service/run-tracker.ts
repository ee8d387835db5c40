import { EventEmitter } from 'node:events';
import { inert } from '../report/inert.ts';
import type { CrawlMessage } from './crawl-protocol.ts';
import type { Log } from './log.ts';
import { newId } from './new-id.ts';
import { type Run, type Status, UNFINISHED } from './schemas.ts';
import { found } from './service-error.ts';
import type { ServiceStore } from './store/service-store.ts';

export function hasEnded({ status }: Pick<Run, 'status'>): boolean {
  return !UNFINISHED.some((unfinished) => unfinished === status);
}

/** Every change to a run passes here, to be stored, logged, counted and announced. */
export class RunTracker {
  /** `status`: a run has a new status. `update`: anything about the run with that id has changed. */
  readonly events = new EventEmitter<{ status: [Run]; update: [id: string] }>().setMaxListeners(0);
  /** Since the server started. */
  readonly totals = { ended: new Map<Status, number>(), pages: new Map<string, number>() };
  readonly #store: ServiceStore;
  readonly #log: Log;

  constructor(store: ServiceStore, log: Log) {
    this.#store = store;
    this.#log = log;
  }

  get(id: string): Run {
    return found(this.#store.runs.get(id), 'run');
  }

  open(jobId: string, triggerId: string | null): Run {
    return this.#save({
      id: newId('run'),
      job_id: jobId,
      trigger_id: triggerId,
      status: 'queued',
      reason: null,
      counts: { visited: 0, queued: 0, failed: 0, indexed: null, gone: null, removed: null, not_due: null },
      complete: null,
      attempts: 0,
      created_at: new Date().toISOString(),
      started_at: null,
      ended_at: null,
    });
  }

  move(id: string, change: Pick<Run, 'status' | 'reason'> & Partial<Run>): Run {
    const run = this.get(id);
    if (run.status === change.status && run.reason === change.reason) return run;
    return this.#save({ ...run, ...change, ended_at: hasEnded(change) ? new Date().toISOString() : null });
  }

  record(id: string, { entries, progress }: CrawlMessage): void {
    const run = this.get(id);
    const counts = progress && { visited: progress.done, queued: progress.queued, failed: progress.failed };
    this.#store.transaction(() => {
      this.#store.entries.add(id, entries);
      this.#store.runs.put({ ...run, counts: { ...run.counts, ...counts } });
    });
    for (const { kind, data } of entries) {
      if (kind === 'page' && data.path && data.path !== 'not-due') increment(this.totals.pages, data.outcome);
    }
    this.events.emit('update', id);
  }

  #save(run: Run): Run {
    const { id, job_id, status, reason } = run;
    const level = status === 'failed' ? 'error' : 'info';
    const message = `Run ${status === 'running' ? 'started' : status}.${reason ? ` ${reason}` : ''}`;
    this.#store.transaction(() => {
      this.#store.runs.put(run);
      this.#store.entries.add(id, [{ kind: 'log', data: { time: new Date().toISOString(), level, message } }]);
      if (hasEnded(run)) this.#store.runs.dropOld(job_id);
      // What listeners store belongs to the same transaction.
      this.events.emit('status', run);
    });
    if (hasEnded(run)) increment(this.totals.ended, status);
    this.#log[level]({ job_id, run_id: id, status, ...(hasEnded(run) && run.counts) }, inert(message));
    this.events.emit('update', id);
    return run;
  }
}

function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
