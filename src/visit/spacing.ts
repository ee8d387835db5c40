import { setTimeout as sleep } from 'node:timers/promises';
import type { VisitRequest } from '../model/visit.ts';

/**
 * The crawl paces its visits, but a visit may first have to wait for a tab, and so catch up with the next.
 * This holds the delay at the moment of the request.
 */
export interface Spacing {
  wait(request: VisitRequest, signal: AbortSignal): Promise<void>;
}

export function createSpacing(): Spacing {
  /** For each origin, when the last in line has gone. Times that were booked ahead would bunch up after a stall. */
  const lines = new Map<string, Promise<number>>();
  return {
    async wait({ url, spacingMs }, signal) {
      if (spacingMs === 0) return;
      const { origin } = new URL(url);
      const before = lines.get(origin) ?? Promise.resolve(Number.NEGATIVE_INFINITY);
      const turn = before.then(async (lastAt) => {
        const waitMs = lastAt + spacingMs - performance.now();
        if (waitMs > 0) await sleep(waitMs, undefined, { signal });
        return performance.now();
      });
      lines.set(
        origin,
        turn.catch(() => before),
      );
      await turn;
    },
  };
}
