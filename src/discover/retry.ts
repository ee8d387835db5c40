import { setTimeout as sleep } from 'node:timers/promises';
import { PrivateAddressError } from '../net/public-only.ts';
import { isClamped } from '../net/retry-after.ts';
import type { DiscoverContext } from './context.ts';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 1000;

/** A 5xx or a 429: the server may answer better later. */
export class UnavailableError extends Error {
  readonly retryAfterMs: number | undefined;

  constructor(status: number, retryAfterMs: number | undefined) {
    super(`HTTP ${status}`);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The whole crawl waits on these requests, so pauses are short and a time-out is given only one more try. */
export async function withRetries<T>({ signal, maxRetries }: DiscoverContext, attempt: () => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof PrivateAddressError) throw error;
      const timedOut = error instanceof Error && error.name === 'TimeoutError';
      const askedMs = error instanceof UnavailableError ? error.retryAfterMs : undefined;
      if (retries >= maxRetries || isClamped(askedMs) || (timedOut && retries > 0)) throw error;
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS);
      await sleep(Math.max(backoffMs, askedMs ?? 0), undefined, { signal });
    }
  }
}
