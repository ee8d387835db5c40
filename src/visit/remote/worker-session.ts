import { randomUUID } from 'node:crypto';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { Visit, Visitor, VisitRequest } from '../../model/visit.ts';
import { Worker } from '../../vendor/bullmq.ts';
import type { Spacing } from '../spacing.ts';
import { extractingVisitor } from './extracting-visitor.ts';
import { CrawlKeys } from './keys.ts';
import { crashedVisit, packVisit } from './packed-visit.ts';
import {
  type ControlMessage,
  type Heartbeat,
  MAX_MISSED_HEARTBEATS,
  type SharedSettings,
  type TaskConfig,
  type WorkerMessage,
} from './protocol.ts';
import type { RedisConnection } from './redis-connection.ts';
import { taskSchema } from './schemas.ts';

/** The crawl sends no more than the worker has room for, so this is only a backstop. */
const MAX_TASKS = 2000;
const MAX_CONFIGS = 16;

export interface WorkerSessionOptions {
  /** Makes the crawl's own visitor, which keeps each host's delay through `spacing`. */
  createVisitor: (settings: SharedSettings, spacing: Spacing, onNotice: (message: string) => void) => Visitor;
  /** This machine cannot visit pages, as when its browser does not start. */
  onFatalError: (error: RenderCrawlError) => void;
}

/** The worker's end of a session with one crawl. It owns a queue and a browser, and closes both at its end. */
export class WorkerSession {
  readonly channel: string;
  /** Resolves once the browser and the queue are closed. */
  readonly closed: Promise<void>;
  visits = 0;
  readonly #id = randomUUID();
  #end: () => void = () => {};
  #hasEnded = false;
  #isRenewing = false;
  #missedHeartbeats = 0;
  #own: { visitor: Visitor; settings: SharedSettings } | undefined;
  readonly #configs = new Map<number, TaskConfig>();
  /** By task id. A `cancel` bypasses the queue, and so may create the entry before its task arrives. */
  readonly #tasks = new Map<string, AbortController>();
  /** By signal, since a visitor may pass `spacing` a copy of the request. */
  readonly #taskIdOf = new WeakMap<AbortSignal, string>();
  readonly #starters = new Map<string, () => void>();
  readonly #subscribed: Promise<unknown>;
  readonly #queue: Worker<unknown>;
  readonly #keys: CrawlKeys;
  readonly #connection: RedisConnection;
  readonly #options: WorkerSessionOptions;

  constructor(connection: RedisConnection, crawl: string, options: WorkerSessionOptions) {
    this.#connection = connection;
    this.#options = options;
    this.#keys = new CrawlKeys(connection.commands, crawl);
    this.channel = this.#keys.channelOf(this.#id);
    this.#subscribed = connection.subscriber.subscribe(this.channel);
    this.#queue = new Worker<unknown>(this.#id, ({ id = '', data }) => this.#work(id, data), {
      connection: connection.commands,
      prefix: this.#keys.prefix,
      concurrency: MAX_TASKS,
      skipVersionCheck: true,
      // A stalled job would return to this same queue. The crawl's `Dispatcher` reassigns it; see docs/architecture.md.
      skipStalledCheck: true,
    }).on('error', () => this.end());
    this.closed = new Promise<void>((resolve) => (this.#end = resolve)).then(() => this.#close());
  }

  sendHeartbeat(status: Omit<Heartbeat, 'type' | 'taskIds'>): void {
    this.#missedHeartbeats = 0;
    const send = (): void => this.#post({ type: 'heartbeat', ...status, taskIds: [...this.#tasks.keys()] });
    this.#connection.watch(this.#subscribed.then(send));
  }

  onControl(message: ControlMessage): void {
    if (message.type === 'start') this.#starters.get(message.taskId)?.();
    else if (message.type === 'cancel') this.#controllerOf(message.taskId).abort();
    else this.end();
  }

  async heartbeat(): Promise<void> {
    if (++this.#missedHeartbeats > MAX_MISSED_HEARTBEATS || !(await this.#keys.hasSubscriber(this.#keys.prefix)))
      this.end();
  }

  end(): void {
    this.#hasEnded = true;
    this.#end();
  }

  async #work(id: string, data: unknown): Promise<void> {
    const { signal } = this.#controllerOf(id);
    this.#connection.watch(this.#renewQueue());
    try {
      signal.throwIfAborted();
      this.#post(await this.#runTask(id, data, signal));
    } catch (error) {
      if (error instanceof RenderCrawlError && error.code === 'browser') this.#options.onFatalError(error);
      else if (!signal.aborted) this.#post({ type: 'visited', taskId: id, visit: failureOf(data, error) });
    } finally {
      this.#tasks.delete(id);
      this.#starters.delete(id);
    }
  }

  /** Taking a job may create keys that have no TTL. A renewal in flight runs after that in Redis, so one is enough. */
  async #renewQueue(): Promise<void> {
    if (this.#isRenewing) return;
    this.#isRenewing = true;
    await this.#keys.renewQueue(this.#id, []);
    this.#isRenewing = false;
  }

  async #runTask(id: string, data: unknown, signal: AbortSignal): Promise<WorkerMessage> {
    const { data: task, error } = taskSchema.safeParse(data);
    if (!task) throw new Error(`it does not accept the ${error.issues[0]?.path.join('.')} that it was sent`);
    const config = task.config ?? this.#configs.get(task.configId);
    if (!config || this.#hasEnded) return { type: 'config-missing', taskId: id };
    this.#cacheConfig(task.configId, config);

    this.#taskIdOf.set(signal, id);
    const visit = await this.#visitorFor(config).visit({ ...task.request, rules: config.rules }, signal);
    this.visits += 1;
    return { type: 'visited', taskId: id, ...packVisit(visit) };
  }

  #cacheConfig(id: number, config: TaskConfig): void {
    this.#configs.delete(id);
    this.#configs.set(id, config);
    const [oldest] = this.#configs.keys();
    if (oldest !== undefined && this.#configs.size > MAX_CONFIGS) this.#configs.delete(oldest);
  }

  #visitorFor({ settings }: TaskConfig): Visitor {
    const spacing: Spacing = { wait: (request, signal) => this.#waitForStart(request, signal) };
    const onNotice = (message: string): void => this.#post({ type: 'notice', message });
    this.#own ??= { settings, visitor: extractingVisitor(this.#options.createVisitor(settings, spacing, onNotice)) };
    // Credentials are the only setting that changes in a run: a redirected seed takes them to its new origin.
    Object.assign(this.#own.settings.credentials, settings.credentials);
    return this.#own.visitor;
  }

  async #waitForStart(request: VisitRequest, signal: AbortSignal): Promise<void> {
    const taskId = this.#taskIdOf.get(signal);
    if (request.spacingMs === 0 || taskId === undefined) return;
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      this.#starters.set(taskId, resolve);
      signal.addEventListener('abort', () => resolve());
      this.#post({ type: 'ready', taskId });
    });
    signal.throwIfAborted();
  }

  #controllerOf(taskId: string): AbortController {
    const controller = this.#tasks.get(taskId) ?? new AbortController();
    this.#tasks.set(taskId, controller);
    return controller;
  }

  #post(message: WorkerMessage): void {
    if (!this.#hasEnded) this.#connection.watch(this.#keys.post({ ...message, sessionId: this.#id }));
  }

  async #close(): Promise<void> {
    const left = this.#leave().catch((error: unknown) => this.#connection.fail(error));
    for (const controller of this.#tasks.values()) controller.abort();
    await Promise.allSettled([this.#own?.visitor.close(), Promise.race([left, this.#connection.whenEnded()])]);
  }

  /** Removes the crawl's keys if the crawl is gone. Otherwise the crawl removes them when it ends. */
  async #leave(): Promise<void> {
    const keys = this.#keys;
    await this.#queue.close(true);
    await keys.post({ type: 'left', sessionId: this.#id });
    if (!(await keys.hasSubscriber(keys.prefix))) await keys.removeAll();
    await this.#connection.subscriber.unsubscribe(this.channel);
  }
}

function failureOf(task: unknown, error: unknown): Visit {
  const request = (task as { request?: Partial<VisitRequest> } | null)?.request ?? {};
  return crashedVisit(request, `the worker could not read it (${messageOf(error).split('\n')[0]})`);
}
