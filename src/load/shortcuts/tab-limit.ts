import { availableParallelism, cpus } from 'node:os';
import pLimit from 'p-limit';
import type { Capacity } from '../../model/visit.ts';

const FIRST_TABS_PER_CORE = 2;
const SAMPLE_MS = 250;
/** With this share of the processor's time unused, the tabs are waiting for the network and another one would help. */
const MIN_IDLE_SHARE = 0.25;

/**
 * Lets as many pages use a tab at once as keep this machine's cores busy. Each further tab has to start the site's app
 * and compile its code anew, and gains nothing.
 */
export class TabLimit {
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #maxTabs: () => number;
  #isSampling = false;

  /** A `concurrency` that the user gave holds as it is, and so does the capacity of workers. */
  constructor(concurrency: number | undefined, capacity: Capacity) {
    const isFixed = concurrency !== undefined || capacity.onChange !== undefined;
    this.#maxTabs = () => concurrency ?? capacity.tabs;
    this.#limit = pLimit(Math.min(this.#maxTabs(), isFixed ? Infinity : FIRST_TABS_PER_CORE * availableParallelism()));
    capacity.onChange?.(() => {
      this.#limit.concurrency = this.#maxTabs();
    });
  }

  run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#limit(work);
    this.#sample();
    return result;
  }

  #sample(): void {
    const limit = this.#limit;
    const isShort = (): boolean => limit.pendingCount > 0 && limit.concurrency < this.#maxTabs();
    if (this.#isSampling || !isShort()) return;
    this.#isSampling = true;
    const before = cpuTimes();
    setTimeout(() => {
      const now = cpuTimes();
      if (isShort() && now.idle - before.idle >= MIN_IDLE_SHARE * (now.total - before.total)) limit.concurrency += 1;
      this.#isSampling = false;
      this.#sample();
    }, SAMPLE_MS).unref();
  }
}

function cpuTimes(): { idle: number; total: number } {
  const sums = { idle: 0, total: 0 };
  for (const { times } of cpus()) {
    sums.idle += times.idle;
    sums.total += times.idle + times.user + times.nice + times.sys + times.irq;
  }
  return sums;
}
