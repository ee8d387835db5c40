import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../model/count.ts';
import type { VisitSettings } from '../../model/visit.ts';
import type { Spacing } from '../spacing.ts';
import type { Dispatcher } from './dispatcher.ts';
import { announcementChannel, CrawlKeys } from './keys.ts';
import { unpackVisit } from './packed-visit.ts';
import {
  type Announcement,
  type Heartbeat,
  parseMessage,
  protocolVersion,
  type Sender,
  type VersionMismatch,
  type WorkerMessage,
} from './protocol.ts';
import type { RedisConnection } from './redis-connection.ts';
import { RemoteWorker } from './remote-worker.ts';

const INBOX_BATCH_SIZE = 64;
const MAX_BLOCK_S = 5;
/** How long the end of a crawl waits for its workers. One that takes longer removes the keys itself. */
const SHUTDOWN = { polls: 100, pauseMs: 20 };

export interface WorkerPoolOptions {
  settings: VisitSettings;
  dispatcher: Dispatcher;
  spacing: Spacing;
  info: (message: string) => void;
  warn: (message: string) => void;
  /** Called when a worker holds or has finished a task, which shows that tasks get through. */
  onProgress: () => void;
}

/** A crawl's workers on one Redis connection. Announces the crawl, reads its inbox, drops lost workers. */
export class WorkerPool {
  readonly connection: RedisConnection;
  #subscribers = 0;
  #isClosing = false;
  readonly #workers = new Map<string, RemoteWorker>();
  readonly #dismissed = new Set<string>();
  readonly #mismatched = new Set<string>();
  readonly #announcement: Announcement;
  readonly #keys: CrawlKeys;
  readonly #options: WorkerPoolOptions;

  constructor(connection: RedisConnection, crawl: string, options: WorkerPoolOptions) {
    this.connection = connection;
    this.#announcement = { crawl, version: protocolVersion() };
    this.#keys = new CrawlKeys(connection.commands, crawl);
    this.#options = options;
    connection.ended.addEventListener('abort', () => this.#dismiss([...this.#workers.values()], { died: false }));
    connection.subscriber.on('message', (_channel, text) => this.#warnOfMismatch(parseMessage(text)));
    connection.watch(connection.subscriber.subscribe(this.#keys.prefix).then(() => this.heartbeat()));
    connection.watch(this.#readInbox());
  }

  /** Whether a worker of this version has received the last announcement. */
  get hasSubscribers(): boolean {
    return !this.connection.ended.aborted && this.#subscribers > this.#mismatched.size;
  }

  async heartbeat(): Promise<void> {
    if (this.#isClosing) return;
    const { commands } = this.connection;
    [this.#subscribers] = await Promise.all([
      commands.publish(announcementChannel(commands), JSON.stringify(this.#announcement)),
      ...[...this.#workers.values()].map((worker) => worker.heartbeat()),
    ]);
  }

  /** After this, a worker that writes a key finds that the crawl is gone, and removes it. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const keys = this.#keys;
    const workers = [...this.#workers.values()];
    this.#dismiss(workers, { died: false });
    for (let poll = 0; poll < SHUTDOWN.polls; poll++) {
      const subscribed = await Promise.all(workers.map(({ id }) => keys.hasSubscriber(keys.channelOf(id))));
      if (!subscribed.includes(true)) break;
      await sleep(SHUTDOWN.pauseMs);
    }
    await this.connection.subscriber.unsubscribe();
  }

  async #readInbox(): Promise<void> {
    const redis = this.connection.addClient();
    const { inbox } = this.#keys;
    while (!this.connection.ended.aborted) {
      const texts = (await redis.lpop(inbox, INBOX_BATCH_SIZE)) ?? (await redis.blpop(inbox, MAX_BLOCK_S))?.slice(1);
      for (const text of texts ?? []) {
        const message = parseMessage<WorkerMessage & Sender>(text);
        if (message && !this.connection.ended.aborted) this.#receive(message);
      }
    }
  }

  #receive(message: WorkerMessage & Sender): void {
    const worker = this.#workers.get(message.sessionId);
    if (!worker) return message.type === 'heartbeat' ? this.#register(message) : undefined;
    const { warn, info, onProgress } = this.#options;
    switch (message.type) {
      case 'heartbeat':
        if (message.taskIds.length > 0) onProgress();
        if (worker.onHeartbeat(message)) return;
        if (message.isLeaving) info(`Worker ${worker.name} has left.`);
        return this.#dismiss([worker], { died: false });
      case 'visited':
        onProgress();
        return worker.settle(message.taskId)?.resolve(unpackVisit(message));
      case 'ready':
        return this.#startAfterDelay(worker, message.taskId);
      case 'config-missing':
        return worker.resendWithConfig(message.taskId);
      case 'notice':
        return warn(message.message);
      case 'left':
        info(`Worker ${worker.name} has left.`);
        return this.#dismiss([worker], { died: false });
      case 'lost':
        warn(`Worker ${worker.name} is gone${worker.openTasks > 0 ? ', so its pages go to another' : ''}.`);
        return this.#dismiss([worker], { died: true });
    }
  }

  #register(heartbeat: Heartbeat & Sender): void {
    if (this.#isClosing || this.#dismissed.has(heartbeat.sessionId) || heartbeat.isLeaving) return;
    const { settings, dispatcher, info } = this.#options;
    const worker = new RemoteWorker(heartbeat, this.connection, this.#keys, settings);
    this.#workers.set(worker.id, worker);
    info(`Worker ${worker.name} has joined, with ${formatCount(worker.tabs, 'tab')}.`);
    dispatcher.join(worker);
  }

  /** A task may wait in a queue and for a tab, so the host's delay is applied only once the worker is ready. */
  #startAfterDelay(worker: RemoteWorker, taskId: string): void {
    const pending = worker.pendingOf(taskId);
    if (!pending) return;
    this.#options.spacing.wait(pending.request, pending.signal).then(
      () => worker.send({ type: 'start', taskId }),
      // The task is cancelled by the same signal.
      () => {},
    );
  }

  #dismiss(workers: RemoteWorker[], how: { died: boolean }): void {
    for (const worker of workers) {
      this.#workers.delete(worker.id);
      this.#dismissed.add(worker.id);
      this.connection.watch(worker.close());
    }
    this.#options.dispatcher.leave(workers, how);
  }

  #warnOfMismatch(mismatch: VersionMismatch | undefined): void {
    if (!mismatch || this.#mismatched.has(mismatch.name)) return;
    this.#mismatched.add(mismatch.name);
    const { name, version } = mismatch;
    this.#options.warn(
      `Worker ${name} is not used: it runs render-crawl ${version}, and this is ${protocolVersion()}.`,
    );
  }
}
