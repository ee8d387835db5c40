import type { ByteStream } from '../net/byte-stream.ts';
import type { FetchOptions, HopOptions } from '../net/fetcher.ts';
import { PrivateAddressError } from '../net/public-only.ts';
import { isClamped, retryAfterMs } from '../net/retry-after.ts';
import type { DiscoverContext } from './context.ts';
import { IdleTimeout } from './idle-timeout.ts';

const FIRST_BACKOFF_MS = 200;
const MAX_BACKOFF_MS = 1000;

/** A 5xx or a 429: the server may answer better later. */
class UnavailableError extends Error {
  readonly retryAfterMs: number | undefined;

  constructor(status: number, retryAfterMs: number | undefined) {
    super(`HTTP ${status}`);
    this.retryAfterMs = retryAfterMs;
  }
}

interface DownloadOptions extends Pick<FetchOptions, 'onRedirect'> {
  limitBytes: number;
  /** Whether to request a URL with no cookie and no credentials. */
  isAnonymous?: (url: string) => boolean;
}

/** Throws for whatever is worth another try. There is a `body` if the server has the file, and it must be read. */
export async function download(
  first: string,
  context: DiscoverContext,
  { limitBytes, isAnonymous, onRedirect }: DownloadOptions,
): Promise<{ url: string; status: number; body?: ByteStream }> {
  const idleTimeout = new IdleTimeout(context.timeoutMs);
  const signal = AbortSignal.any([context.signal, idleTimeout.signal]);
  async function beforeHop(url: string): Promise<HopOptions> {
    idleTimeout.pause();
    await context.beforeRequest?.(url);
    idleTimeout.restart();
    return isAnonymous?.(url) ? { isAnonymous: true } : { headers: context.headersFor?.(url) };
  }
  const response = await context.client
    .fetch(first, { signal, beforeHop, onRedirect })
    .finally(() => idleTimeout.pause());
  const { url, status, headers } = response;
  if (status < 300) return { url, status, body: idleTimeout.read(response.chunks(limitBytes)) };

  response.discard();
  if (status >= 500 || status === 429) throw new UnavailableError(status, retryAfterMs(headers['retry-after']));
  return { url, status };
}

/** For `withRetries`. The whole crawl waits on downloads, so back-offs are short and a time-out gets one more try. */
export function downloadBackoff({ maxRetries }: DiscoverContext) {
  return (error: unknown, retries: number): number | undefined => {
    const timedOut = error instanceof Error && error.name === 'TimeoutError';
    const askedMs = error instanceof UnavailableError ? error.retryAfterMs : undefined;
    const isFinal = error instanceof PrivateAddressError || isClamped(askedMs) || (timedOut && retries > 0);
    if (isFinal || retries >= maxRetries) return undefined;
    return Math.max(Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS), askedMs ?? 0);
  };
}
