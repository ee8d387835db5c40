import { createHmac, randomUUID } from 'node:crypto';
import { RenderCrawlError } from '../../model/errors.ts';
import type { WebhookAction } from '../../model/pipeline.ts';
import type { NetworkSettings } from '../../model/visit.ts';
import { withDeadline } from '../../net/deadline.ts';
import { Fetcher } from '../../net/fetcher.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { withRetries } from '../../net/retry.ts';
import { isClamped, retryAfterMs } from '../../net/retry-after.ts';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 30_000;

/** An answer other than 2xx. */
class StatusError extends Error {
  readonly retryAfterMs: number | undefined;
  readonly isTransient: boolean;

  constructor(status: number, retryAfter: string | undefined) {
    super(`answered HTTP ${status}${status < 400 ? ', and redirects are not followed' : ''}`);
    this.retryAfterMs = retryAfterMs(retryAfter);
    this.isTransient = (status === 408 || status === 429 || status >= 500) && !isClamped(this.retryAfterMs);
  }
}

/** The other end of a webhook. It gets the action's headers and never the site's credentials. */
export class Receiver {
  /** Without the path and the query, which are often the secret. */
  readonly name: string;
  readonly #action: WebhookAction;
  readonly #url: URL;
  readonly #fetcher: Fetcher;

  constructor(action: WebhookAction, settings: NetworkSettings) {
    this.#action = action;
    this.#url = new URL(action.url);
    this.#fetcher = Fetcher.forService(settings);
    this.name = `the webhook at ${this.#url.origin}`;
  }

  /** Only connects, since any request may set something off. */
  async check(signal: AbortSignal): Promise<void> {
    const { url, timeoutMs } = this.#action;
    await withDeadline(timeoutMs, signal, (deadline) => this.#fetcher.checkConnect(url, deadline))
      .catch((error) => this.#fail(error, signal, 'Check its URL.'))
      .finally(() => this.close());
  }

  /** Resolves once the receiver has answered with 2xx. */
  async post(json: string, signal: AbortSignal): Promise<void> {
    const { timeoutMs, maxRetries } = this.#action;
    const [id, body] = [randomUUID(), Buffer.from(json)];
    const attempt = () => withDeadline(timeoutMs, signal, (deadline) => this.#postOnce(id, body, deadline));
    const backoffMs = (error: unknown, retries: number): number | undefined => {
      const answer = error instanceof StatusError ? error : undefined;
      if (retries >= maxRetries || answer?.isTransient === false) return undefined;
      return answer?.retryAfterMs ?? Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS);
    };
    await withRetries(attempt, backoffMs, signal).catch((error) =>
      this.#fail(error, signal, 'The next run sends what it has missed.'),
    );
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }

  async #postOnce(id: string, body: Buffer, signal: AbortSignal): Promise<void> {
    const headers = {
      accept: '*/*',
      ...this.#action.headers,
      host: this.#url.host,
      'content-type': 'application/json',
      'content-length': String(body.length),
      'x-render-crawl-delivery': id,
      ...this.#signatureOf(body),
    };
    const response = await this.#fetcher.fetchHeaders(this.#action.url, { method: 'POST', headers, body, signal });
    if (response.status >= 300) throw new StatusError(response.status, response.headers['retry-after']);
  }

  /** The time is signed too, so that a receiver can refuse a replay. */
  #signatureOf(body: Buffer): Record<string, string> {
    const { secret } = this.#action;
    if (secret === undefined) return {};
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', secret).update(`${timestamp}.`).update(body).digest('hex');
    return { 'x-render-crawl-timestamp': timestamp, 'x-render-crawl-signature': `sha256=${signature}` };
  }

  #fail(error: unknown, signal: AbortSignal, advice: string): never {
    signal.throwIfAborted();
    // `--insecure` applies to the site only.
    const reason = describeNetworkError(error).replace(/ \(--insecure.*/, '');
    const phrase = error instanceof StatusError ? error.message : `cannot be reached: ${reason}`;
    throw new RenderCrawlError('delivery', `The webhook at ${this.#url.origin} ${phrase}. ${advice}`);
  }
}
