import type { Classifications } from '../../load/classify.ts';
import { isTransient } from '../../model/fault.ts';
import type { Visit } from '../../model/visit.ts';
import { isClamped, retryAfterMs } from '../../net/retry-after.ts';
import { faultsOf } from '../../visit/faults.ts';
import type { Host } from '../hosts/host.ts';

const FIRST_BACK_OFF_MS = 400;
const MAX_BACK_OFF_MS = 10_000;
/** A 429 says "later", not "no", and the throttle needs a few rounds to find what the server takes. */
const EXTRA_FOR_429 = 3;

/** How long to wait before a page is tried again, or nothing if this try stands. `retries` were made before it. */
export function backOffMs(
  visit: Visit,
  classifications: Classifications,
  host: Host,
  retries: number,
  maxRetries: number,
): number | undefined {
  const allowed = maxRetries > 0 ? allowedRetries(visit, classifications, host, maxRetries) : 0;
  if (retries < allowed) return hasWaited(visit) ? 0 : Math.min(MAX_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** retries);
  for (const path of failingPaths(visit)) host.brokenRequests.add(path);
  return undefined;
}

function allowedRetries(visit: Visit, [{ outcome }]: Classifications, host: Host, maxRetries: number): number {
  switch (visit.kind) {
    case 'answered':
      if (isClamped(retryAfterMs(visit.headers['retry-after']))) return 0;
      if (visit.status === 429) return maxRetries + EXTRA_FOR_429;
      return visit.status >= 500 || visit.status === 408 ? maxRetries : 0;
    case 'failed':
      // The browser may have died under it, which is not the page's fault.
      if (visit.rule === 'crash') return maxRetries + 1;
      if (visit.rule === 'network') return maxRetries;
      return visit.rule === 'timeout' ? 1 : 0;
    case 'loaded': {
      const isNewlyBroken = failingPaths(visit).some((path) => !host.brokenRequests.has(path));
      return isNewlyBroken || (outcome.kind === 'failed' && outcome.rule === 'blank' && visit.path !== 'plain') ? 1 : 0;
    }
    case 'refused-hop':
      return 0;
  }
}

/** A request that got no answer has had all the time that a back-off would give it. */
function hasWaited(visit: Visit): boolean {
  return visit.kind === 'loaded' && faultsOf(visit).some(({ kind }) => kind === 'unanswered');
}

/** Own requests that failed in a way that may pass, or were still open. */
function failingPaths(visit: Visit): string[] {
  const faults = visit.kind === 'loaded' ? faultsOf(visit) : [];
  return faults.filter(isTransient).flatMap(({ ownPath }) => ownPath ?? []);
}
