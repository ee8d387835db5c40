import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` while `backoffMs` gives a wait for its error. `retries` counts the repeats so far. */
export async function withRetries<T>(
  attempt: () => Promise<T>,
  backoffMs: (error: unknown, retries: number) => number | undefined,
  signal?: AbortSignal,
): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const waitMs = backoffMs(error, retries);
      if (waitMs === undefined) throw error;
      await sleep(waitMs, undefined, { signal });
    }
  }
}
