import { SERVICE_LIMITS } from './limits.ts';
import type { Log } from './log.ts';
import { admit, type Policy } from './posted/admit.ts';
import type { Definition } from './posted/vault.ts';
import { RunQueue } from './run-queue.ts';
import { RunTracker } from './run-tracker.ts';
import type { JobSummary, Run, ServedJob, Status } from './schemas.ts';
import { found, ServiceError } from './service-error.ts';
import type { JobHead } from './store/job-table.ts';
import { ServiceStore } from './store/service-store.ts';
import type { Paging, Slice } from './store/sql.ts';
import { Triggers } from './triggers.ts';

/** Manages the jobs of one store, and runs their triggers and their queue. */
export class JobService {
  readonly store: ServiceStore;
  readonly tracker: RunTracker;
  readonly queue: RunQueue;
  readonly triggers: Triggers;
  readonly #policy: Policy;

  constructor(file: string, policy: Policy, log: Log) {
    this.#policy = policy;
    this.store = new ServiceStore(file);
    this.tracker = new RunTracker(this.store, log);
    this.queue = new RunQueue(this.store, this.tracker, policy, log);
    this.triggers = new Triggers(this.store, this.tracker, log);
  }

  listJobs(labels: string[], paging: Paging): Slice<JobSummary> {
    const { items, next } = this.store.jobs.list(labels, paging);
    return { items: items.map((head) => this.#summarize(head)), next };
  }

  getJob(id: string): ServedJob {
    const summary = this.#summarize(found(this.store.jobs.head(id), 'job'));
    return { ...summary, config: this.store.jobs.definition(id)?.manifest.config ?? {} };
  }

  /** If the first run cannot be queued, the job is not created. */
  createJob(id: string, definition: Definition, withRun: boolean): ServedJob {
    if (this.store.jobs.count >= SERVICE_LIMITS.jobs) {
      throw new ServiceError('conflict', `A server may have ${SERVICE_LIMITS.jobs} jobs; delete one first.`);
    }
    this.store.transaction(() => {
      this.store.jobs.put(id, definition);
      if (withRun) this.startRun(id);
    });
    return this.getJob(id);
  }

  /** A run that has started keeps the job as it was. */
  async replaceJob(id: string, content: unknown): Promise<ServedJob> {
    const { vault } = found(this.store.jobs.definition(id), 'job');
    const definition = await admit(id, content, vault, this.#policy);
    // The job may have been deleted meanwhile.
    found(this.store.jobs.head(id), 'job');
    this.store.jobs.put(id, definition);
    this.store.wipeDeleted();
    return this.getJob(id);
  }

  /** What the job has published or written stays. */
  async deleteJob(id: string): Promise<void> {
    found(this.store.jobs.head(id), 'job');
    do await this.queue.release(id);
    while (this.store.runs.unfinished(id).length > 0);
    this.store.jobs.remove(id);
    this.store.wipeDeleted();
  }

  listRuns(jobId: string, status: Status | undefined, paging: Paging): Slice<Run> {
    found(this.store.jobs.head(jobId), 'job');
    return this.store.runs.list(jobId, status, paging);
  }

  startRun(jobId: string): Run {
    found(this.store.jobs.head(jobId), 'job');
    if (this.store.runs.count('queued') >= SERVICE_LIMITS.queuedRuns) {
      throw new ServiceError(
        'full',
        `${SERVICE_LIMITS.queuedRuns} runs are queued already; stop some, or try again later.`,
      );
    }
    return this.tracker.open(jobId, null);
  }

  async close(): Promise<void> {
    this.triggers.close();
    await this.queue.close();
    this.store.close();
  }

  #summarize(head: JobHead): JobSummary {
    const { runs, triggers } = this.store;
    const [next_run_at = null] = triggers
      .ofJob(head.id)
      .flatMap(({ next_run_at }) => next_run_at ?? [])
      .sort();
    return { ...head, last_run: runs.unfinished(head.id)[0] ?? runs.lastEnded(head.id) ?? null, next_run_at };
  }
}
