import { setTimeout as sleep } from 'node:timers/promises';
import type { DiscoverContext } from '../../discover/context.ts';
import { isOwnForm } from '../../gates/scope.ts';
import { withDeadline } from '../../net/deadline.ts';
import { MAX_FILE_REDIRECTS } from '../../net/fetcher.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { PrivateAddressError } from '../../net/public-only.ts';
import { retryAfterMs } from '../../net/retry-after.ts';
import { requestUrl } from '../../url/normalize.ts';

const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 2000;
/** Besides 5xx. A host that has no deploy under a name yet says 404. */
const NOT_YET = new Set([404, 408, 429]);

export interface Wait {
  /** With 0 the seed is asked once. */
  limitMs: number;
  /** Hears why the seed is not up, before each pause. */
  onPause: (reason: string) => void;
  /** Hears of a redirect to the seed's own `www` or `https` form, before it is followed. */
  onMove: (from: string, to: string) => void;
}

/** Asks for a seed until its server answers. Says what was still wrong if the time ran out. */
export async function waitForServer(seed: string, context: DiscoverContext, wait: Wait): Promise<string | undefined> {
  const endsAt = performance.now() + wait.limitMs;
  const leftMs = (): number => endsAt - performance.now();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    const timeoutMs = Math.min(context.timeoutMs, Math.max(leftMs(), MAX_PAUSE_MS));
    const down = await withDeadline(timeoutMs, context.signal, (signal) =>
      whyDown(seed, { ...context, signal }, wait),
    ).catch((error: unknown): Down | undefined =>
      // No wait would help, and the request for robots.txt reports it.
      error instanceof PrivateAddressError ? undefined : { reason: describeNetworkError(error) },
    );
    context.signal.throwIfAborted();
    if (!down || leftMs() <= 0) return down?.reason;
    wait.onPause(down.reason);
    await sleep(Math.min(Math.max(pauseMs, down.askedMs ?? 0), leftMs()), undefined, { signal: context.signal });
  }
}

interface Down {
  reason: string;
  askedMs?: number;
}

/** A proxy redirects to https long before the app behind it is up, so such a move is followed. */
async function whyDown(
  seed: string,
  { client, signal, headersFor }: DiscoverContext,
  wait: Wait,
): Promise<Down | undefined> {
  const { status, headers } = await client.fetchHeaders(seed, {
    signal,
    isAdmitted: true,
    beforeHop: (url) => ({ headers: headersFor?.(url) }),
    onRedirect(target, { url }, redirects) {
      if (!target || !isOwnForm(url, target.href) || redirects >= MAX_FILE_REDIRECTS) return undefined;
      wait.onMove(url, target.href);
      return requestUrl(target);
    },
  });
  const isDown = status >= 500 || NOT_YET.has(status);
  return isDown ? { reason: `HTTP ${status}`, askedMs: retryAfterMs(headers['retry-after']) } : undefined;
}
