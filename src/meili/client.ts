import { setTimeout as sleep } from 'node:timers/promises';
import type { EnqueuedTask, Index, Meilisearch } from 'meilisearch';
import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination, ProxySettings } from '../model/job.ts';
import { parseJson } from '../model/parse-json.ts';
import { DeadlineError, withDeadline } from '../net/deadline.ts';
import { Fetcher } from '../net/fetcher.ts';
import { isPrivateHost } from '../net/private-host.ts';
import { proxyFor } from '../net/proxy.ts';
import { withRetries } from '../net/retry.ts';
import { parseRetryAfter } from '../net/retry-after.ts';
import {
  explainFault,
  faultOfAnswer,
  faultOfNetwork,
  isCutOff,
  isTransient,
  type KeyAction,
  MeiliError,
  type MeiliFault,
} from './error.ts';

export interface TimeLimits {
  /** For each try. */
  timeoutMs: number;
  /** How long after the first try a retry may still begin. */
  retryWindowMs: number;
}

/** Outlasts a restart of the server, since giving up would waste a crawl. */
const BACKGROUND: TimeLimits = { timeoutMs: 120_000, retryWindowMs: 120_000 };
/** A user waits for the answer, so there is time for one retry at most. */
export const INTERACTIVE: TimeLimits = { timeoutMs: 10_000, retryWindowMs: 1000 };
/** For the default server, which the job does not name and which may not exist. */
const PROBE: TimeLimits = { timeoutMs: 1000, retryWindowMs: 0 };
/** An embedder on the server's own processor may take hours for a large site. */
const TASK_TIMEOUT_MS = 24 * 60 * 60_000;
const POLL_MS = { first: 10, max: 500 };
const PROXY_PROBE_MS = 3000;
const MAX_RETRIES = 6;
const FIRST_BACKOFF_MS = 500;
/** About the longest string that Node can hold. */
const MAX_RESPONSE_BYTES = 500 * 2 ** 20;

/**
 * The destinations that have answered, each with the proxy that led there. Later clients of the same destination object
 * need not probe the proxy again, and know that a failed connection is an outage and not a wrong address.
 */
const reached = new WeakMap<MeiliDestination, Route>();

interface Route {
  proxy?: ProxySettings;
}

/** One Meilisearch index. Every call ends in time, and rejects with a `MeiliError` or with the signal's reason. */
export class MeiliClient {
  readonly name: string;
  readonly #destination: MeiliDestination;
  readonly #host: string;
  readonly #headers: Record<string, string>;
  readonly #signal: AbortSignal;
  #route: Route | undefined;
  #fetcher: Promise<Fetcher> | undefined;

  constructor(destination: MeiliDestination, signal = new AbortController().signal) {
    const url = new URL(destination.url);
    this.#destination = destination;
    this.#host = url.origin + url.pathname.replace(/\/$/, '');
    this.#headers = authorization(destination.key);
    this.#signal = signal;
    this.name = `Meilisearch index "${destination.index}" at ${this.#host}`;
  }

  /** Checks that a Meilisearch answers, which says nothing about the key. */
  async greet(): Promise<void> {
    const limits = this.#destination.optional ? PROBE : INTERACTIVE;
    const health = await this.ask('health', (_, server) => server.health(), limits);
    if (health.status !== 'available') throw this.#error('health', faultOfAnswer(200, undefined));
  }

  /** Each request that `call` makes is retried on 429, 502, 503 and 504, and if a server that has answered is gone. */
  async ask<T>(
    action: KeyAction,
    call: (index: Index, server: Meilisearch) => Promise<T>,
    { timeoutMs, retryWindowMs }: TimeLimits = BACKGROUND,
  ): Promise<T> {
    const { Meilisearch } = await import('meilisearch');
    const fetcher = await (this.#fetcher ??= this.#openFetcher());
    const server = new Meilisearch({
      host: this.#host,
      requestInit: { headers: this.#headers },
      // The client's own transport bypasses the fetcher, and loses the status of a proxy's error page.
      httpClient: (url, init = {}) =>
        this.#retried(
          () => this.#send(fetcher, url as URL, init, action, timeoutMs),
          retryWindowMs,
          Boolean(init.body),
        ),
    });
    try {
      return await call(server.index(this.#destination.index), server);
    } catch (error) {
      this.#signal.throwIfAborted();
      throw error instanceof Error && error.cause instanceof MeiliError ? error.cause : error;
    }
  }

  /** Starts a task with `call`, and waits for it as `confirm` does. */
  async perform(action: KeyAction, call: (index: Index, server: Meilisearch) => Promise<EnqueuedTask>): Promise<void> {
    await this.confirm(action, await this.ask(action, call));
  }

  /** Waits until a task has ended, and rejects unless it succeeded. */
  async confirm(action: KeyAction, { taskUid }: EnqueuedTask): Promise<void> {
    const deadline = Date.now() + TASK_TIMEOUT_MS;
    for (let pauseMs = POLL_MS.first; Date.now() < deadline; pauseMs = Math.min(pauseMs * 1.3, POLL_MS.max)) {
      const { status, error } = await this.ask('tasks.get', (_, server) => server.tasks.getTask(taskUid));
      if (status === 'succeeded') return;
      if (status !== 'enqueued' && status !== 'processing') {
        throw this.#error(action, { code: error?.code, detail: error?.message ?? `task ${taskUid} was ${status}` });
      }
      await sleep(pauseMs);
    }
    throw this.#error(action, { detail: `task ${taskUid} has not ended after a day` });
  }

  async #openFetcher(): Promise<Fetcher> {
    this.#route = reached.get(this.#destination) ?? (await findRoute(this.#destination, `${this.#host}/health`));
    return fetcherOn(this.#route, this.#destination);
  }

  /** No back-off ends after the retry window, so a `Retry-After` beyond it fails at once. */
  #retried(send: () => Promise<unknown>, retryWindowMs: number, hasBody: boolean): Promise<unknown> {
    const deadline = performance.now() + retryWindowMs;
    const resendIfCutOff = (error: MeiliError) => (isCutOff(error.fault) ? send() : Promise.reject(error));
    // A hang-up on a body may mean that it is too large, which waiting does not cure.
    const isOutage = (fault: MeiliFault): boolean =>
      fault.isUnreachable === true && reached.has(this.#destination) && !(hasBody && isCutOff(fault));
    const backoffMs = (error: unknown, retries: number): number | undefined => {
      if (!(error instanceof MeiliError) || retries >= MAX_RETRIES) return undefined;
      if (!isTransient(error.fault) && !isOutage(error.fault)) return undefined;
      const waitMs = Math.max(FIRST_BACKOFF_MS * 2 ** retries, error.fault.retryAfterMs ?? 0);
      return performance.now() + waitMs > deadline ? undefined : waitMs;
    };
    return withRetries(() => send().catch(resendIfCutOff), backoffMs, this.#signal);
  }

  async #send(fetcher: Fetcher, url: URL, init: RequestInit, action: KeyAction, timeoutMs: number): Promise<unknown> {
    const body = typeof init.body === 'string' ? init.body : undefined;
    // Once Meilisearch has refused a body without reading all of it, the next request on that connection hangs.
    const headers = {
      accept: '*/*',
      ...Object.fromEntries(new Headers(init.headers)),
      ...(body && { connection: 'close' }),
    };
    const { response, json } = await withDeadline(timeoutMs, this.#signal, async (signal) => {
      const response = await fetcher.fetch(String(url), { method: init.method, headers, body, signal });
      return { response, json: parseJson((await response.bytes(MAX_RESPONSE_BYTES)).toString()) };
    }).catch(async (error: unknown) => {
      const isLate = error instanceof DeadlineError;
      // A socket that is still connecting would keep the process alive.
      if (isLate || this.#signal.aborted) await fetcher.close();
      throw this.#error(action, isLate ? { detail: `no answer in ${timeoutMs / 1000} s` } : faultOfNetwork(error));
    });
    reached.set(this.#destination, { ...this.#route });
    if (response.status < 300 && json) return json;
    const retryAfterMs = parseRetryAfter(response.headers['retry-after']);
    throw this.#error(action, { ...faultOfAnswer(response.status, json), retryAfterMs });
  }

  #error(action: KeyAction, fault: MeiliFault): MeiliError {
    const { key } = this.#destination;
    const told = key ? { ...fault, detail: fault.detail.replaceAll(key, '***') } : fault;
    return new MeiliError(`${this.name} ${explainFault(told, action)}`, told);
  }
}

/**
 * A proxy may be unable to reach a server on this machine or its network, so such a server is asked through it only if
 * a health check, which carries no key, gets through. The default server, which nobody named, is always asked directly.
 */
async function findRoute(destination: MeiliDestination, healthUrl: string): Promise<Route> {
  const { url, proxy, optional } = destination;
  if (optional || !proxyFor(url, proxy)) return {};
  if (!(await isPrivateHost(new URL(url).hostname))) return { proxy };
  const probe = fetcherOn({ proxy }, destination);
  try {
    const response = await probe.fetch(healthUrl, { signal: AbortSignal.timeout(PROXY_PROBE_MS) });
    return /"available"/.test((await response.bytes(1000)).toString()) ? { proxy } : {};
  } catch {
    return {};
  } finally {
    await probe.close();
  }
}

function fetcherOn({ proxy }: Route, { publicOnly }: MeiliDestination): Fetcher {
  return Fetcher.forService({ userAgent: 'render-crawl', proxy, publicOnly });
}

function authorization(key: string | undefined): Record<string, string> {
  if (key && /[^ -~]/.test(key.trim())) {
    throw new RenderCrawlError('index', 'The Meilisearch key holds a character that no key has. Copy it again.');
  }
  return key ? { authorization: `Bearer ${key.trim()}` } : {};
}
