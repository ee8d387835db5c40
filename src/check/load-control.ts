import { withoutQuery } from '../model/url-parts.ts';
import type { Visit, Visitor, VisitRequest } from '../model/visit.ts';
import { graceMs } from '../model/work-key.ts';

/** Once this many pages were slow all by themselves, the site is slow, and a slow page is not loaded alone any more. */
const MAX_SLOW_ALONE = 3;
/** A page that takes less than this share of its time shows that there is room for another tab. */
const QUICK_SHARE = 1 / 6;

interface Limits {
  timeoutMs: number;
  slowPageMs: number;
}

/**
 * Keeps the check's own load from becoming a finding. A page that times out or waits long beside others is loaded again
 * with no other open. If it is well then, fewer pages are opened at once.
 */
export class LoadControl implements Visitor {
  #maxOpen = Number.POSITIVE_INFINITY;
  #open = 0;
  #isExclusive = false;
  #started = 0;
  #slowAlone = 0;
  readonly #waiting: { isExclusive: boolean; start: () => void }[] = [];
  /** Requests that got no answer even from a server with nothing else to do. */
  readonly #hung = new Set<string>();
  /** The crawl's own retry would only repeat these. */
  readonly #timedOut = new Map<string, Visit>();
  readonly #visitor: Visitor;
  readonly #limits: Limits;

  constructor(visitor: Visitor, limits: Limits) {
    this.#visitor = visitor;
    this.#limits = limits;
  }

  get capacity(): Visitor['capacity'] {
    return this.#visitor.capacity;
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    if (request.path === 'plain' || request.spotlights) return this.#visitor.visit(request, signal);
    const known = this.#timedOut.get(request.url);
    if (known) return known;

    const { visit, company } = await this.#load(request, signal, false);
    if (visit.durationMs < QUICK_SHARE * this.#limits.timeoutMs) this.#maxOpen += 1;
    if (company === 0 || !this.#isStrained(visit)) return visit;

    const patient = { ...request, minWaitMs: graceMs(this.#limits.timeoutMs) };
    const { visit: alone } = await this.#load(patient, signal, true);
    if (!this.#isStrained(alone)) this.#maxOpen = Math.min(this.#maxOpen, Math.ceil(company / 2));
    else if (isTimeout(alone)) this.#timedOut.set(request.url, alone);
    else {
      for (const url of unanswered(alone)) this.#hung.add(url);
      this.#slowAlone += Number(this.#isSlow(alone));
    }
    return alone;
  }

  close(): Promise<void> {
    return this.#visitor.close();
  }

  /** `company` is how many other pages were open beside it, at its start or at its end. */
  async #load(
    request: VisitRequest,
    signal: AbortSignal,
    isExclusive: boolean,
  ): Promise<{ visit: Visit; company: number }> {
    await new Promise<void>((start) => {
      this.#waiting[isExclusive ? 'unshift' : 'push']({ isExclusive, start });
      this.#startWaiting();
    });
    const [others, started] = [this.#open - 1, this.#started];
    try {
      const visit = await this.#visitor.visit(request, signal);
      return { visit, company: Math.max(others, this.#open - 1, Number(this.#started > started)) };
    } finally {
      this.#open -= 1;
      this.#isExclusive = false;
      this.#startWaiting();
    }
  }

  #startWaiting(): void {
    for (let [next] = this.#waiting; next; [next] = this.#waiting) {
      if (this.#isExclusive || this.#open >= (next.isExclusive ? 1 : this.#maxOpen)) return;
      this.#waiting.shift();
      this.#isExclusive = next.isExclusive;
      this.#open += 1;
      this.#started += 1;
      next.start();
    }
  }

  #isStrained(visit: Visit): boolean {
    const isNewlySlow = this.#slowAlone < MAX_SLOW_ALONE && this.#isSlow(visit);
    return isTimeout(visit) || isNewlySlow || unanswered(visit).some((url) => !this.#hung.has(url));
  }

  #isSlow(visit: Visit): boolean {
    return visit.kind === 'loaded' && (visit.inspection?.waitedMs ?? 0) > this.#limits.slowPageMs;
  }
}

function isTimeout(visit: Visit): boolean {
  return visit.kind === 'failed' && visit.rule === 'timeout';
}

/** The site's own requests that were still open when the page was read. */
function unanswered(visit: Visit): string[] {
  if (visit.kind !== 'loaded') return [];
  const code = visit.resources.filter(({ own, type, status, error }) => own && type !== 'socket' && !status && !error);
  const others = visit.inspection?.requests.filter(({ own, isUnanswered }) => own && isUnanswered) ?? [];
  return [...code, ...others].map(({ url }) => withoutQuery(url));
}
