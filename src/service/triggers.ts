import { durationMs } from '../job/duration.ts';
import { nextCronMs } from './cron.ts';
import { SERVICE_LIMITS } from './limits.ts';
import type { Log } from './log.ts';
import { newId } from './new-id.ts';
import type { RunTracker } from './run-tracker.ts';
import type { Schedule, Trigger } from './schemas.ts';
import { found, ServiceError } from './service-error.ts';
import type { ServiceStore } from './store/service-store.ts';
import { Timer } from './timer.ts';

/** Timers stand still while a machine sleeps, and do not follow a clock that is set. */
const MAX_SLEEP_MS = 30_000;

/** Each trigger stores only when it is due next, so one that was missed any number of times fires once. */
export class Triggers {
  readonly #store: ServiceStore;
  readonly #tracker: RunTracker;
  readonly #log: Log;
  readonly #timer: Timer;

  constructor(store: ServiceStore, tracker: RunTracker, log: Log) {
    this.#store = store;
    this.#tracker = tracker;
    this.#log = log;
    this.#timer = new Timer(() => this.#fire(), log);
    tracker.events.on('status', ({ job_id }) => {
      for (const trigger of store.triggers.ofJob(job_id)) if (trigger.kind === 'interval') this.#reschedule(trigger);
      this.#timer.schedule();
    });
    this.#timer.schedule();
  }

  list(jobId: string): Trigger[] {
    found(this.#store.jobs.head(jobId), 'job');
    return this.#store.triggers.ofJob(jobId);
  }

  get(jobId: string, id: string): Trigger {
    return found(
      this.list(jobId).find((trigger) => trigger.id === id),
      'trigger',
    );
  }

  add(jobId: string, schedule: Schedule): Trigger {
    if (this.list(jobId).length >= SERVICE_LIMITS.triggersPerJob) {
      throw new ServiceError('conflict', `A job may have ${SERVICE_LIMITS.triggersPerJob} triggers; delete one first.`);
    }
    const id = newId('trigger');
    this.#store.triggers.add(id, jobId, schedule, this.#dueMs(jobId, schedule));
    this.#timer.schedule();
    return this.get(jobId, id);
  }

  remove(jobId: string, id: string): void {
    this.#store.triggers.remove(this.get(jobId, id).id);
  }

  close(): void {
    this.#timer.close();
  }

  #fire(): number | undefined {
    for (const trigger of this.#store.triggers.dueBy(Date.now())) {
      const { id, job_id } = trigger;
      this.#store.transaction(() => {
        if (this.#store.runs.unfinished(job_id).length === 0) this.#tracker.open(job_id, id);
        else this.#log.info({ job_id, trigger_id: id }, 'A trigger is skipped, since its job has an unfinished run.');
        this.#reschedule(trigger);
      });
    }
    const dueMs = this.#store.triggers.earliestDueMs();
    return dueMs === undefined ? undefined : Math.min(Math.max(dueMs - Date.now(), 0), MAX_SLEEP_MS);
  }

  #reschedule(trigger: Trigger): void {
    this.#store.triggers.setDue(trigger.id, this.#dueMs(trigger.job_id, trigger));
  }

  #dueMs(jobId: string, { kind, params }: Schedule): number | undefined {
    if (kind === 'cron') return nextCronMs(params.expression, params.timezone, Date.now());
    if (this.#store.runs.unfinished(jobId).length > 0) return undefined;
    const endedAt = this.#store.runs.lastEnded(jobId)?.ended_at;
    return endedAt ? Date.parse(endedAt) + durationMs(params.every) : Date.now();
  }
}
