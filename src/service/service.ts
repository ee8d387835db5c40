import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { lockJobs } from '../store/locks.ts';
import { asStoreError } from '../store/store-error.ts';
import { JobService } from './job-service.ts';
import type { Log } from './log.ts';
import { newId } from './new-id.ts';
import { admit, type Policy } from './posted/admit.ts';
import type { ServedJob } from './schemas.ts';
import { isExplained, ServiceError } from './service-error.ts';

const TAKE_OVER_MS = 5000;

/** Runs the jobs of a data directory, unless another server does. Until there is a job, it creates nothing. */
export class Service {
  readonly #policy: Policy;
  readonly #log: Log;
  readonly #file: string;
  #takeOverTimer: NodeJS.Timeout | undefined;
  #held: { jobService: JobService; release(): void } | undefined;
  /** An in-memory `JobService`, which answers while `jobs.db` does not exist. */
  #empty: JobService | undefined;
  #warning: string | undefined;
  #isClosed = false;

  constructor(policy: Policy, log: Log) {
    this.#policy = policy;
    this.#log = log;
    this.#file = join(policy.dataDir, 'jobs.db');
  }

  /** Takes up the stored jobs, now or once the server that has them ends. */
  start(): void {
    this.tryJobService();
    this.#takeOverTimer = setInterval(() => this.tryJobService(), TAKE_OVER_MS).unref();
  }

  /** Throws if this server cannot run jobs. */
  jobService(): JobService {
    if (this.#held || this.#isClosed || existsSync(this.#file)) return this.#open();
    this.#empty ??= new JobService(':memory:', this.#policy, this.#log);
    return this.#empty;
  }

  /** Like `jobService`, but logs the error, once, and returns `undefined`. */
  tryJobService(): JobService | undefined {
    try {
      return this.jobService();
    } catch (error) {
      const warning = isExplained(error) ? error.message : `The jobs cannot be read: ${String(error)}`;
      if (warning !== this.#warning) this.#log.warn(warning);
      this.#warning = warning;
      return undefined;
    }
  }

  async createJob(content: unknown, withRun: boolean): Promise<ServedJob> {
    const id = newId('job');
    const definition = await admit(id, content, {}, this.#policy);
    return this.#open().createJob(id, definition, withRun);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#takeOverTimer);
    await Promise.all([this.#empty?.close(), this.#held?.jobService.close()]);
    this.#held?.release();
  }

  #open(): JobService {
    if (this.#isClosed) throw new ServiceError('unavailable', 'The server is stopping.');
    if (this.#held) return this.#held.jobService;
    const { dataDir } = this.#policy;
    let lock: ReturnType<typeof lockJobs>;
    try {
      lock = lockJobs(dataDir);
      if (lock) this.#held = { ...lock, jobService: new JobService(this.#file, this.#policy, this.#log) };
    } catch (error) {
      lock?.release();
      throw asStoreError(error, dataDir);
    }
    if (this.#held) return this.#held.jobService;
    throw new ServiceError(
      'unavailable',
      `Another server runs the jobs of ${dataDir}. Until it ends, this one serves only search and the map.`,
    );
  }
}
