import { setMaxListeners } from 'node:events';
import type { CrawlEvent } from '../model/events.ts';
import type { Bounds } from '../model/job.ts';

/** How long after `--max-time` the 404 probes and second looks may go on. */
const OVERTIME_MS = 5000;

/** The signals that end the parts of a run early. Each also fires with the one before it. */
export class Stops {
  /** The caller gives up, so nothing is published. */
  readonly run: AbortSignal;
  /** Ends the requests that judge a finished crawl, soon after `--max-time`. */
  readonly probes: AbortSignal;
  /** `--max-time` or `--max-failures` is reached. Open visits are given up, and what was read is published. */
  readonly visits: AbortSignal;
  readonly #capped = new AbortController();
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #maxFailures: number;

  constructor({ maxTimeMs, maxFailures }: Bounds, signal: AbortSignal | undefined) {
    const overtime = new AbortController();
    this.run = AbortSignal.any(signal ? [signal] : []);
    this.probes = AbortSignal.any([this.run, overtime.signal]);
    this.visits = AbortSignal.any([this.run, this.#capped.signal]);
    setMaxListeners(0, this.run, this.probes, this.visits);
    this.#maxFailures = maxFailures || Number.POSITIVE_INFINITY;
    if (maxTimeMs === undefined) return;
    this.#timers.push(
      setTimeout(() => this.#capped.abort(), maxTimeMs),
      setTimeout(() => overtime.abort(), maxTimeMs + OVERTIME_MS),
    );
  }

  watch(event: CrawlEvent): void {
    if (event.type === 'page' && event.progress.failed >= this.#maxFailures) this.#capped.abort();
  }

  close(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }
}

/** The result of `work`, or nothing if `stop` cut it short. */
export async function unlessStopped<T>(stop: AbortSignal, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (stop.aborted) return undefined;
    throw error;
  }
}
