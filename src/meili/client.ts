import { setTimeout as sleep } from 'node:timers/promises';
import type { EnqueuedTask, Index, Meilisearch } from 'meilisearch';
import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination } from '../model/job.ts';
import { parseJson } from '../model/parse-json.ts';
import { parseRetryAfter } from '../net/retry-after.ts';
import { explainFault, faultOfAnswer, faultOfNetwork, type KeyAction, MeiliError, type MeiliFault } from './error.ts';
import { withRetries } from './retry.ts';

export interface TimeLimits {
  /** For each try. */
  timeoutMs: number;
  /** How long after the first try a retry may still begin. */
  retryWindowMs: number;
}

/** Outlasts a restart of the server, since giving up would waste a crawl. */
const BACKGROUND: TimeLimits = { timeoutMs: 120_000, retryWindowMs: 120_000 };
/** Somebody is waiting, so there is time for one retry at most. */
export const INTERACTIVE: TimeLimits = { timeoutMs: 10_000, retryWindowMs: 1000 };
/** For a server that nobody named, and that may well not be there. */
const PROBE: TimeLimits = { timeoutMs: 1000, retryWindowMs: 0 };
const TASK_TIMEOUT_MS = 60 * 60_000;
const POLL_MS = { first: 10, longest: 500 };

/** One Meilisearch index. Every call ends in time, and rejects with a `MeiliError` or with the signal's reason. */
export class MeiliClient {
  readonly name: string;
  readonly #destination: MeiliDestination;
  readonly #host: string;
  readonly #headers: Record<string, string>;
  readonly #signal: AbortSignal | undefined;

  constructor(destination: MeiliDestination, signal?: AbortSignal) {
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

  /** Each request that `call` makes is retried on 429, 502, 503 and 504. */
  async ask<T>(
    action: KeyAction,
    call: (index: Index, server: Meilisearch) => Promise<T>,
    { timeoutMs, retryWindowMs }: TimeLimits = BACKGROUND,
  ): Promise<T> {
    const { Meilisearch } = await import('meilisearch');
    const server = new Meilisearch({
      host: this.#host,
      requestInit: { headers: this.#headers },
      // The client's own transport loses the status of a proxy's error page, and cannot join a signal to a timeout.
      httpClient: (url, init) =>
        withRetries(() => this.#send(url, init, action, timeoutMs), retryWindowMs, this.#signal),
    });
    try {
      return await call(server.index(this.#destination.index), server);
    } catch (error) {
      this.#signal?.throwIfAborted();
      throw error instanceof Error && error.cause instanceof MeiliError ? error.cause : error;
    }
  }

  /** Waits until a task has ended, and rejects unless it succeeded. */
  async confirm(action: KeyAction, { taskUid }: EnqueuedTask): Promise<void> {
    const deadline = Date.now() + TASK_TIMEOUT_MS;
    for (let pauseMs = POLL_MS.first; Date.now() < deadline; pauseMs = Math.min(pauseMs * 1.3, POLL_MS.longest)) {
      const { status, error } = await this.ask('tasks.get', (_, server) => server.tasks.getTask(taskUid));
      if (status === 'succeeded') return;
      if (status !== 'enqueued' && status !== 'processing') {
        throw this.#error(action, { code: error?.code, detail: error?.message ?? `task ${taskUid} was ${status}` });
      }
      await sleep(pauseMs);
    }
    throw this.#error(action, { detail: `task ${taskUid} has not ended after an hour` });
  }

  async #send(
    url: string | URL | Request,
    init: RequestInit | undefined,
    action: KeyAction,
    timeoutMs: number,
  ): Promise<unknown> {
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = this.#signal ? AbortSignal.any([this.#signal, timeout]) : timeout;
    const headers = new Headers(init?.headers);
    // Once Meilisearch has refused a body without reading all of it, the next request on that connection hangs.
    if (init?.body) headers.set('connection', 'close');

    let response: Response;
    let body: unknown;
    try {
      const send = this.#destination.publicOnly ? (await import('../net/public-fetch.ts')).fetchPublic : fetch;
      response = await send(url, { ...init, headers, signal, redirect: 'manual' });
      body = parseJson(await response.text());
    } catch (error) {
      const fault = timeout.aborted ? { detail: `no answer in ${timeoutMs / 1000} s` } : faultOfNetwork(error);
      throw this.#error(action, fault);
    }
    if (response.ok && body) return body;
    const retryAfterMs = parseRetryAfter(response.headers.get('retry-after') ?? undefined);
    throw this.#error(action, { ...faultOfAnswer(response.status, body), retryAfterMs });
  }

  #error(action: KeyAction, fault: MeiliFault): MeiliError {
    const { key } = this.#destination;
    const told = key ? { ...fault, detail: fault.detail.replaceAll(key, '***') } : fault;
    return new MeiliError(`${this.name} ${explainFault(told, action)}`, told);
  }
}

/** A string as a filter takes it. The comparison ignores case, so check what comes back. */
export function quoteForFilter(value: string): string {
  return `"${value.replace(/["\\]/g, '\\$&')}"`;
}

function authorization(key: string | undefined): Record<string, string> {
  if (key && /[^ -~]/.test(key.trim())) {
    throw new RenderCrawlError('index', 'The Meilisearch key holds a character that no key has. Copy it again.');
  }
  return key ? { authorization: `Bearer ${key.trim()}` } : {};
}
