import type { ByteStream } from '../net/byte-stream.ts';
import { redirectTarget } from '../net/redirect.ts';
import { retryAfterMs } from '../net/retry-after.ts';
import { requestUrl } from '../url/normalize.ts';
import type { DiscoverContext } from './context.ts';
import { IdleTimeout } from './idle-timeout.ts';
import { UnavailableError } from './retry.ts';

export type Download =
  | { kind: 'file'; body: ByteStream }
  | { kind: 'redirect'; to: string }
  /** The server says that it has no such file for us. */
  | { kind: 'missing'; status: number };

/** One request. It throws for whatever is worth another try. A file's body must be read. */
export async function download(url: string, limitBytes: number, context: DiscoverContext): Promise<Download> {
  await context.beforeRequest?.(url);
  const idleTimeout = new IdleTimeout(context.timeoutMs);
  const signal = AbortSignal.any([context.signal, idleTimeout.signal]);
  const options = context.isAnonymous ? { signal, isAnonymous: true } : { signal, headers: context.headersFor?.(url) };
  const response = await idleTimeout.wait(context.client.get(url, options));
  const { status, headers } = response;
  if (status < 300) return { kind: 'file', body: idleTimeout.read(response.chunks(limitBytes)) };

  response.discard();
  if (status >= 500 || status === 429) throw new UnavailableError(status, retryAfterMs(headers['retry-after']));
  const target = redirectTarget(response, url);
  return target ? { kind: 'redirect', to: requestUrl(target) } : { kind: 'missing', status };
}
