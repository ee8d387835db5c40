import type { Log } from './log.ts';

const RETRY_MS = 5000;

/** Calls `work` when scheduled, and again after the delay that `work` returns. An error is logged and retried. */
export class Timer {
  readonly #work: () => number | undefined;
  readonly #log: Log;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(work: () => number | undefined, log: Log) {
    this.#work = work;
    this.#log = log;
  }

  schedule(afterMs = 0): void {
    clearTimeout(this.#timer);
    if (!this.#isClosed) this.#timer = setTimeout(() => this.#fire(), afterMs);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #fire(): void {
    try {
      const afterMs = this.#work();
      if (afterMs !== undefined) this.schedule(afterMs);
    } catch (error) {
      this.#log.error(error, 'Jobs are held up by a fault.');
      this.schedule(RETRY_MS);
    }
  }
}
