import { randomUUID } from 'node:crypto';
import { RenderCrawlError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Capacity, Visit, Visitor, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { createSpacing } from '../spacing.ts';
import { Dispatcher } from './dispatcher.ts';
import { CrawlKeys } from './keys.ts';
import { HEARTBEAT_MS, MAX_MISSED_HEARTBEATS } from './protocol.ts';
import { nameOfRedis, RedisConnection } from './redis-connection.ts';
import type { PendingVisit } from './remote-worker.ts';
import { WorkerPool, type WorkerPoolOptions } from './worker-pool.ts';

/** A worker that has received the announcement replies sooner than this, unless its machine is very busy. */
const HEARTBEATS_BEFORE_WARNING = 5;

export interface RemoteOptions extends Pick<WorkerPoolOptions, 'info' | 'warn'> {
  redis: string;
  /** How long pages may wait while there is no worker or no Redis. */
  waitForWorkersMs?: number;
}

/** Visits pages through the workers on a Redis. It outlasts any of them, and a restart of Redis. */
export class RemoteVisitor implements Visitor {
  #pool: WorkerPool;
  #connectionCount = 0;
  /** Heartbeats in which pages waited with no worker, since a worker last held a task. */
  #starvedHeartbeats = 0;
  #hasHadWorkers = false;
  #failure: RenderCrawlError | undefined;
  readonly #id = randomUUID();
  readonly #closing = new AbortController();
  readonly #dispatcher: Dispatcher;
  readonly #poolOptions: WorkerPoolOptions;
  readonly #options: Required<RemoteOptions>;
  readonly #timer: NodeJS.Timeout;

  private constructor(connection: RedisConnection, settings: VisitSettings, options: RemoteOptions) {
    const { info, warn } = options;
    const needsOneBrowser = settings.session !== undefined || settings.login !== undefined;
    if (needsOneBrowser) info('A session lives in one browser, so this crawl uses one worker at a time.');
    this.#options = { ...options, waitForWorkersMs: options.waitForWorkersMs ?? LIMITS.waitForWorkersMs };
    this.#dispatcher = new Dispatcher(needsOneBrowser);
    const onProgress = (): void => {
      this.#starvedHeartbeats = 0;
      this.#hasHadWorkers = true;
    };
    this.#poolOptions = { settings, dispatcher: this.#dispatcher, spacing: createSpacing(), info, warn, onProgress };
    this.#pool = this.#createPool(connection);
    this.#timer = setInterval(() => this.#heartbeat(), HEARTBEAT_MS);
  }

  static async connect(settings: VisitSettings, options: RemoteOptions, signal: AbortSignal): Promise<RemoteVisitor> {
    return new RemoteVisitor(await RedisConnection.open(options.redis, signal), settings, options);
  }

  get capacity(): Capacity {
    return this.#dispatcher;
  }

  async visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    signal.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const dispatcher = this.#dispatcher;
    return new Promise((resolve, reject) => {
      const cancel = (): void => dispatcher.cancel(pending, signal.reason);
      const ending =
        <Value>(settle: (value: Value) => void) =>
        (value: Value): void => {
          signal.removeEventListener('abort', cancel);
          dispatcher.finish(pending);
          settle(value);
        };
      const pending: PendingVisit = { request, signal, resolve: ending(resolve), reject: ending(reject) };
      signal.addEventListener('abort', cancel);
      dispatcher.add(pending);
    });
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#closing.abort();
    const { connection } = this.#pool;
    const tidy = async (): Promise<void> => {
      await this.#pool.close();
      await new CrawlKeys(connection.commands, this.#id).removeAll();
    };
    // Without Redis, the keys are left to expire.
    await Promise.race([tidy().catch(() => {}), connection.whenEnded()]);
    connection.close();
  }

  /** The crawl gets a new id on each connection, so that jobs and messages left in Redis from before are ignored. */
  #createPool(connection: RedisConnection): WorkerPool {
    void connection.whenEnded().then(() => this.#reconnect(connection));
    return new WorkerPool(connection, `${this.#id}-${++this.#connectionCount}`, this.#poolOptions);
  }

  async #reconnect(broken: RedisConnection): Promise<void> {
    const { redis, warn, info, waitForWorkersMs } = this.#options;
    const { signal } = this.#closing;
    if (signal.aborted) return;
    warn(`${nameOfRedis(redis)} ${broken.ended.reason}. Trying again for up to ${waitForWorkersMs / 1000} s.`);
    const connection = await RedisConnection.reopen(redis, signal);
    if (!connection) return;
    info(`${nameOfRedis(redis)} answers again.`);
    this.#pool = this.#createPool(connection);
  }

  #heartbeat(): void {
    const { connection, hasSubscribers } = this.#pool;
    const { redis, warn, waitForWorkersMs } = this.#options;
    if (!connection.ended.aborted) connection.watch(this.#pool.heartbeat());
    if (!this.#dispatcher.isStarved) return;

    const heartbeats = ++this.#starvedHeartbeats;
    const problem = connection.ended.aborted
      ? `${nameOfRedis(redis)} ${connection.ended.reason}`
      : `No worker is ${this.#hasHadWorkers ? 'left' : 'running'} on ${nameOfRedis(redis)}`;
    if (heartbeats * HEARTBEAT_MS > waitForWorkersMs && (!hasSubscribers || heartbeats > MAX_MISSED_HEARTBEATS)) {
      const outcome = this.#poolOptions.settings.inspect
        ? 'the check has stopped'
        : 'nothing was published; --resume continues';
      this.#failure = new RenderCrawlError('workers', `${problem}, so ${outcome}.`);
      this.#dispatcher.rejectWaiting(this.#failure);
    } else if (!connection.ended.aborted && (!hasSubscribers || heartbeats > HEARTBEATS_BEFORE_WARNING)) {
      const advice = 'start it with "render-crawl worker --redis URL"';
      warn(`${problem}. Waiting up to ${waitForWorkersMs / 1000} s for one; ${advice}.`);
    }
  }
}
