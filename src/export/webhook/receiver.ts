import { createHmac, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { RenderCrawlError } from '../../model/errors.ts';
import type { WebhookAction } from '../../model/pipeline.ts';
import type { NetworkSettings } from '../../model/visit.ts';
import { checkConnect } from '../../net/connect-check.ts';
import { Connections } from '../../net/connections.ts';
import { withDeadline } from '../../net/deadline.ts';
import { toHttpResponse } from '../../net/http-response.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { isClamped, retryAfterMs } from '../../net/retry-after.ts';
import { send } from '../../net/send.ts';

const FIRST_PAUSE_MS = 500;
const MAX_PAUSE_MS = 30_000;

interface Fault {
  /** Finishes a sentence that starts with the receiver's name. */
  phrase: string;
  mayPass: boolean;
  pauseMs?: number;
}

/** The other end of a webhook. It gets the action's headers and never the site's credentials. */
export class Receiver {
  /** Without the path and the query, which are often the secret. */
  readonly name: string;
  readonly #action: WebhookAction;
  readonly #url: URL;
  readonly #userAgent: string;
  readonly #connections: Connections;

  constructor(action: WebhookAction, settings: NetworkSettings) {
    this.#action = action;
    this.#url = new URL(action.url);
    this.#userAgent = settings.userAgent;
    // `--insecure` speaks of the site.
    this.#connections = new Connections({ ...settings, insecure: false });
    this.name = `the webhook at ${this.#url.origin}`;
  }

  /** Only connects, since any request may set something off. */
  async check(signal: AbortSignal): Promise<void> {
    const fault = await this.#attempt(signal, async (deadline) => {
      await checkConnect(await this.#connections.routeTo(this.#url), deadline);
      return undefined;
    });
    if (fault) throw this.#error(fault, 'Check its URL.');
  }

  /** Resolves once the receiver has answered with 2xx. */
  async post(json: string, signal: AbortSignal): Promise<void> {
    const [id, body] = [randomUUID(), Buffer.from(json)];
    for (let retries = 0; ; retries += 1) {
      const fault = await this.#attempt(signal, (deadline) => this.#postOnce(id, body, deadline));
      if (!fault) return;
      if (!fault.mayPass || retries >= this.#action.maxRetries) {
        throw this.#error(fault, 'The next run sends what it has missed.');
      }
      await sleep(fault.pauseMs ?? Math.min(FIRST_PAUSE_MS * 2 ** retries, MAX_PAUSE_MS), undefined, { signal });
    }
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #postOnce(id: string, body: Buffer, signal: AbortSignal): Promise<Fault | undefined> {
    const route = await this.#connections.routeTo(this.#url);
    const headers = {
      'user-agent': this.#userAgent,
      ...this.#action.headers,
      ...route.headers,
      'content-type': 'application/json',
      'content-length': String(body.length),
      'x-render-crawl-delivery': id,
      ...this.#signatureOf(body),
    };
    const response = toHttpResponse(await send({ ...route, method: 'POST', headers }, signal, body));
    response.discard();
    const { status } = response;
    if (status < 300) return undefined;
    const pauseMs = retryAfterMs(response.headers['retry-after']);
    return {
      phrase: `answered HTTP ${status}${status < 400 ? ', and redirects are not followed' : ''}`,
      mayPass: (status === 408 || status === 429 || status >= 500) && !isClamped(pauseMs),
      pauseMs,
    };
  }

  /** The time is signed too, so that a receiver can refuse a replay. */
  #signatureOf(body: Buffer): Record<string, string> {
    const { secret } = this.#action;
    if (secret === undefined) return {};
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', secret).update(`${timestamp}.`).update(body).digest('hex');
    return { 'x-render-crawl-timestamp': timestamp, 'x-render-crawl-signature': `sha256=${signature}` };
  }

  async #attempt(
    signal: AbortSignal,
    work: (deadline: AbortSignal) => Promise<Fault | undefined>,
  ): Promise<Fault | undefined> {
    try {
      return await withDeadline(this.#action.timeoutMs, signal, work);
    } catch (error) {
      signal.throwIfAborted();
      return {
        phrase: `cannot be reached: ${describeNetworkError(error).replace(/ \(--insecure.*/, '')}`,
        mayPass: true,
      };
    }
  }

  #error({ phrase }: Fault, advice: string): RenderCrawlError {
    return new RenderCrawlError('delivery', `The webhook at ${this.#url.origin} ${phrase}. ${advice}`);
  }
}
