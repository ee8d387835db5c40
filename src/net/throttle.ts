import { setTimeout as sleep } from 'node:timers/promises';
import { isClamped } from './retry-after.ts';

const FIRST_PENALTY_MS = 125;
/** A 429 asks for fewer requests. A 503 may only mean that a part of the site is down. */
const MAX_PENALTY_MS: Record<number, number | undefined> = { 429: 4000, 503: 1000 };
/** A crawl that is silent for this long looks stuck. */
const LONG_PAUSE_MS = 5000;
const RECOVERY = 0.85;

/** When the next page of one origin may be requested. A 429 or 503 adds a penalty, which other answers wear off. */
export class Throttle {
  delayMs: number;
  /** The last answer's `Retry-After` was at or above the limit. */
  isBlocked = false;
  #penaltyMs = 0;
  #penalizedAt = Number.NEGATIVE_INFINITY;
  #startedAt = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;
  #queue: Promise<void> = Promise.resolve();
  readonly #onLongPause: ((pauseMs: number) => void) | undefined;

  constructor(delayMs: number, onLongPause?: (pauseMs: number) => void) {
    this.delayMs = delayMs;
    this.#onLongPause = onLongPause;
  }

  /** On the clock of `performance.now()`. */
  get readyAt(): number {
    return Math.max(this.#pausedUntil, this.#startedAt + this.delayMs + this.#penaltyMs);
  }

  start(now: number): void {
    this.#startedAt = now;
  }

  /** Waits until a request may start. Callers queue: start times booked ahead would bunch up after a stall. */
  acquire(signal: AbortSignal): Promise<void> {
    const acquired = this.#queue.then(async () => {
      while (this.readyAt > performance.now()) await sleep(this.readyAt - performance.now(), undefined, { signal });
      this.start(performance.now());
    });
    this.#queue = acquired.catch(() => {});
    return acquired;
  }

  answered(status: number, retryAfterMs: number | undefined, now: number): void {
    const maxPenaltyMs = MAX_PENALTY_MS[status];
    this.isBlocked = maxPenaltyMs !== undefined && isClamped(retryAfterMs);
    if (maxPenaltyMs === undefined) {
      this.#penaltyMs = this.#penaltyMs < 20 ? 0 : this.#penaltyMs * RECOVERY;
      return;
    }
    if (retryAfterMs !== undefined && retryAfterMs >= LONG_PAUSE_MS) this.#onLongPause?.(retryAfterMs);
    this.#pausedUntil = Math.max(this.#pausedUntil, now + (retryAfterMs ?? 0));
    // Answers to requests that were in flight together raise the penalty once.
    if (now - this.#penalizedAt < this.#penaltyMs) return;
    this.#penalizedAt = now;
    this.#penaltyMs = Math.max(
      this.#penaltyMs,
      Math.min(maxPenaltyMs, Math.max(FIRST_PENALTY_MS, 2 * this.#penaltyMs)),
    );
  }
}
