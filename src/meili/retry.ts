import { setTimeout as sleep } from 'node:timers/promises';
import { isCutOff, isTransient, MeiliError } from './error.ts';

const MAX_RETRIES = 6;
const FIRST_BACKOFF_MS = 500;

/**
 * Repeats a request that Meilisearch or its proxy could not serve just now. No back-off ends later than `windowMs`
 * after the first try began, so a `Retry-After` beyond that fails at once. The failed try may have got through, so
 * `send` must be idempotent.
 */
export async function withRetries<T>(send: () => Promise<T>, windowMs: number, signal?: AbortSignal): Promise<T> {
  const deadline = performance.now() + windowMs;
  for (let retries = 0; ; retries++) {
    try {
      return await send().catch((error: unknown) => {
        // A kept-alive connection may have closed while the process was busy.
        if (error instanceof MeiliError && isCutOff(error.fault)) return send();
        throw error;
      });
    } catch (error) {
      if (!(error instanceof MeiliError && isTransient(error.fault)) || retries >= MAX_RETRIES) throw error;
      const waitMs = Math.max(FIRST_BACKOFF_MS * 2 ** retries, error.fault.retryAfterMs ?? 0);
      if (performance.now() + waitMs > deadline) throw error;
      await sleep(waitMs, undefined, { signal });
    }
  }
}
