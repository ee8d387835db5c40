import type { VisitRequest } from '../model/visit.ts';
import { Throttle } from '../net/throttle.ts';

/** Holds an origin's delay at the moment of the request: a visit that waits for a tab may catch up with the next. */
export interface Spacing {
  wait(request: VisitRequest, signal: AbortSignal): Promise<void>;
}

export function createSpacing(): Spacing {
  const throttles = new Map<string, Throttle>();
  return {
    async wait({ url, spacingMs }, signal) {
      if (spacingMs === 0) return;
      const { origin } = new URL(url);
      const throttle = throttles.get(origin) ?? new Throttle(spacingMs);
      throttles.set(origin, throttle);
      throttle.delayMs = spacingMs;
      await throttle.acquire(signal);
    },
  };
}
