import type { UrlRules } from '../../model/url-rules.ts';
import type { Visit, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { Queue } from '../../vendor/bullmq.ts';
import type { CrawlKeys } from './keys.ts';
import { type ControlMessage, type Heartbeat, MAX_MISSED_HEARTBEATS, type Sender, type Task } from './protocol.ts';
import type { RedisConnection } from './redis-connection.ts';
import { shareSettings } from './schemas.ts';

/** A task that this many heartbeats in a row do not list was lost in Redis, as by a flush or an eviction. */
const MAX_MISSES = 10;
/** The length of a queue's BullMQ event stream, which nothing reads. */
const EVENTS_KEPT = 10;

/** A visit that has been asked for and has not ended. */
export interface PendingVisit {
  readonly request: VisitRequest;
  readonly signal: AbortSignal;
  resolve(visit: Visit): void;
  reject(reason: unknown): void;
}

/** The crawl's end of a `WorkerSession`: its queue, and the tasks that are open in it. */
export class RemoteWorker {
  readonly id: string;
  readonly name: string;
  readonly tabs: number;
  isLeaving = false;
  #missedHeartbeats = 0;
  #serial = 0;
  readonly #sent = new Map<string, { pending: PendingVisit; misses: number }>();
  readonly #configIds = new WeakMap<UrlRules, number>();
  readonly #unsent = new Map<string, Task>();
  readonly #queue: Queue<Task>;
  readonly #connection: RedisConnection;
  readonly #keys: CrawlKeys;
  readonly #settings: VisitSettings;

  constructor(first: Heartbeat & Sender, connection: RedisConnection, keys: CrawlKeys, settings: VisitSettings) {
    this.id = first.sessionId;
    this.name = first.name;
    this.tabs = first.tabs;
    this.#connection = connection;
    this.#keys = keys;
    this.#settings = settings;
    this.#queue = new Queue<Task>(this.id, {
      connection: connection.commands,
      prefix: keys.prefix,
      skipVersionCheck: true,
      streams: { events: { maxLen: EVENTS_KEPT } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    }).on('error', (error) => connection.fail(error));
    connection.watch(this.#queue.waitUntilReady().then(() => keys.renewQueue(this.id, [])));
  }

  get openTasks(): number {
    return this.#sent.size;
  }

  take(pending: PendingVisit): void {
    const { rules, ...request } = pending.request;
    const serial = ++this.#serial;
    const configId = this.#configIds.get(rules) ?? serial;
    this.#configIds.set(rules, configId);
    const config = configId === serial ? { settings: shareSettings(this.#settings), rules } : undefined;
    // BullMQ keeps plain numbers for ids of its own.
    const id = `task-${serial}`;
    this.#sent.set(id, { pending, misses: 0 });
    this.#unsent.set(id, { request, configId, config });
    if (this.#unsent.size === 1) setImmediate(() => this.#connection.watch(this.#flush()));
  }

  cancel(pending: PendingVisit): void {
    for (const [taskId, sent] of this.#sent) {
      if (sent.pending === pending && this.#sent.delete(taskId)) this.send({ type: 'cancel', taskId });
    }
  }

  pendingOf(taskId: string): PendingVisit | undefined {
    return this.#sent.get(taskId)?.pending;
  }

  /** Closes a task, and returns its visit unless that was cancelled. */
  settle(taskId: string): PendingVisit | undefined {
    const pending = this.pendingOf(taskId);
    this.#sent.delete(taskId);
    return pending;
  }

  /** Sends a task again with its config, which the worker has evicted from its cache. */
  resendWithConfig(taskId: string): void {
    const pending = this.settle(taskId);
    if (!pending) return;
    this.#configIds.delete(pending.request.rules);
    this.take(pending);
  }

  send(message: ControlMessage): void {
    this.#connection.watch(this.#connection.commands.publish(this.#keys.channelOf(this.id), JSON.stringify(message)));
  }

  /** Returns false if the worker is to be dismissed: it has lost tasks, or has finished draining. */
  onHeartbeat({ isLeaving, taskIds }: Heartbeat): boolean {
    this.#missedHeartbeats = 0;
    this.isLeaving = isLeaving;
    const held = new Set(taskIds);
    for (const [taskId, sent] of this.#sent) sent.misses = held.has(taskId) ? 0 : sent.misses + 1;
    const hasLostTasks = [...this.#sent.values()].some(({ misses }) => misses >= MAX_MISSES);
    return !hasLostTasks && !(isLeaving && this.#sent.size === 0);
  }

  /** Redis unsubscribes a killed process at once. A machine that hangs or is cut off only misses heartbeats. */
  async heartbeat(): Promise<void> {
    const keys = this.#keys;
    const isSilent = ++this.#missedHeartbeats > MAX_MISSED_HEARTBEATS;
    const [hasSubscriber] = await Promise.all([
      keys.hasSubscriber(keys.channelOf(this.id)),
      keys.renewQueue(this.id, this.#sent.keys()),
    ]);
    if (isSilent || !hasSubscriber) await keys.post({ type: 'lost', sessionId: this.id });
  }

  async close(): Promise<void> {
    this.#unsent.clear();
    this.#sent.clear();
    this.send({ type: 'dismiss' });
    await this.#queue.close();
  }

  /** The tasks of one turn of the event loop go in one write. */
  async #flush(): Promise<void> {
    const jobs = [...this.#unsent].map(([jobId, data]) => ({ name: 'visit', data, opts: { jobId } }));
    const ids = [...this.#unsent.keys()];
    this.#unsent.clear();
    if (jobs.length > 0) await this.#queue.addBulk(jobs).then(() => this.#keys.renewQueue(this.id, ids));
  }
}
