import { setTimeout as sleep } from 'node:timers/promises';
import type { VisitRequest } from '../model/visit.ts';

/**
 * The crawl paces its visits, but a visit may first have to wait for a tab, and so catch up with the next.
 * This holds the delay at the moment of the request.
 */
export class Spacing {
  readonly #lastAt = new Map<string, number>();

  async wait({ url, spacingMs }: VisitRequest, signal: AbortSignal): Promise<void> {
    if (spacingMs === 0) return;
    const { origin } = new URL(url);
    const now = performance.now();
    const at = Math.max(now, (this.#lastAt.get(origin) ?? Number.NEGATIVE_INFINITY) + spacingMs);
    this.#lastAt.set(origin, at);
    if (at > now) await sleep(at - now, undefined, { signal });
  }
}
