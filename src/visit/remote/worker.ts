import { hostname } from 'node:os';
import { formatCount } from '../../model/count.ts';
import type { RenderCrawlError } from '../../model/errors.ts';
import { announcementChannel, CrawlKeys } from './keys.ts';
import { type ControlMessage, HEARTBEAT_MS, parseMessage, protocolVersion, type VersionMismatch } from './protocol.ts';
import { nameOfRedis, RedisConnection } from './redis-connection.ts';
import { announcementSchema } from './schemas.ts';
import { WorkerSession, type WorkerSessionOptions } from './worker-session.ts';

/** How long open pages get once the worker is told to stop. Docker kills it after 10 s. */
const GRACE_MS = 7000;
const NAME = `${hostname()}:${process.pid}`;

export interface WorkerOptions extends Pick<WorkerSessionOptions, 'createVisitor'> {
  redis: string;
  tabs: number;
  /** Never gets text from a site, since only the crawl can mask its secrets. */
  log: (level: 'info' | 'warning', message: string) => void;
}

/** Serves every crawl until `signal` aborts. Rejects if Redis fails at the start, or if a browser does not launch. */
export async function runWorker(options: WorkerOptions, signal: AbortSignal): Promise<void> {
  const { redis, log } = options;
  let connection: RedisConnection | undefined = await RedisConnection.open(redis, signal);
  while (connection) {
    await new SessionManager(connection, options, signal).run();
    if (signal.aborted) return;
    log('warning', `${nameOfRedis(redis)} ${connection.ended.reason}. Trying again until it answers.`);
    connection = await RedisConnection.reopen(redis, signal);
  }
}

/** A worker's sessions on one Redis connection. */
class SessionManager {
  #fatalError: RenderCrawlError | undefined;
  readonly #otherVersions = new Set<string>();
  readonly #sessions = new Map<string, WorkerSession>();
  readonly #connection: RedisConnection;
  readonly #options: WorkerOptions;
  readonly #stop: AbortSignal;
  #wake: () => void = () => {};

  constructor(connection: RedisConnection, options: WorkerOptions, stop: AbortSignal) {
    this.#connection = connection;
    this.#options = options;
    this.#stop = stop;
  }

  async run(): Promise<void> {
    const connection = this.#connection;
    const { redis, tabs, log } = this.#options;
    const announcements = announcementChannel(connection.commands);
    connection.subscriber.on('message', (channel, text) =>
      channel === announcements ? this.#onAnnouncement(text) : this.#onControl(channel, text),
    );
    const ready = `Worker ${NAME} is ready on ${nameOfRedis(redis)}, with ${formatCount(tabs, 'tab')}.`;
    connection.watch(connection.subscriber.subscribe(announcements).then(() => log('info', ready)));
    const heartbeat = (): void => this.#sessions.forEach((session) => connection.watch(session.heartbeat()));
    const heartbeats = setInterval(heartbeat, HEARTBEAT_MS);

    const wake = (): void => this.#wake();
    this.#stop.addEventListener('abort', wake);
    connection.ended.addEventListener('abort', wake);
    const isCutShort = (): boolean => connection.ended.aborted || this.#fatalError !== undefined;
    await this.#until(() => isCutShort() || this.#stop.aborted);
    this.#stop.removeEventListener('abort', wake);

    const endSessions = (): void => this.#sessions.forEach((session) => session.end());
    const grace = setTimeout(endSessions, GRACE_MS);
    await this.#until(() => isCutShort() || this.#sessions.size === 0);
    endSessions();
    await this.#until(() => this.#sessions.size === 0);
    clearTimeout(grace);
    clearInterval(heartbeats);
    connection.close();
    if (this.#fatalError) throw this.#fatalError;
  }

  async #until(isDone: () => boolean): Promise<void> {
    while (!isDone()) await new Promise<void>((resolve) => (this.#wake = resolve));
  }

  #onAnnouncement(text: string): void {
    const announcement = announcementSchema.safeParse(parseMessage(text)).data;
    if (!announcement) return;
    const { crawl, version } = announcement;
    if (version !== protocolVersion()) return this.#decline(crawl, version);
    const isLeaving = this.#stop.aborted || this.#fatalError !== undefined;
    const session = this.#sessions.get(crawl) ?? (isLeaving ? undefined : this.#openSession(crawl));
    session?.sendHeartbeat({ name: NAME, tabs: this.#options.tabs, isLeaving });
  }

  #onControl(channel: string, text: string): void {
    const message = parseMessage<ControlMessage>(text);
    for (const session of this.#sessions.values())
      if (message && session.channel === channel) session.onControl(message);
  }

  #openSession(crawl: string): WorkerSession {
    const { createVisitor, log } = this.#options;
    const onFatalError = (error: RenderCrawlError): void => {
      this.#fatalError ??= error;
      this.#wake();
    };
    const session = new WorkerSession(this.#connection, crawl, { createVisitor, onFatalError });
    this.#sessions.set(crawl, session);
    const name = crawl.slice(0, 8);
    log('info', `Joined crawl ${name}.`);
    void session.closed.then(() => {
      log('info', `Left crawl ${name} after ${formatCount(session.visits, 'visit')}.`);
      this.#sessions.delete(crawl);
      this.#wake();
    });
    return session;
  }

  #decline(crawl: string, theirs: string): void {
    const { commands } = this.#connection;
    const self: VersionMismatch = { name: NAME, version: protocolVersion() };
    this.#connection.watch(commands.publish(new CrawlKeys(commands, crawl).prefix, JSON.stringify(self)));
    if (this.#otherVersions.has(theirs)) return;
    this.#otherVersions.add(theirs);
    this.#options.log('warning', `A crawl is not served: it runs render-crawl ${theirs}, and this is ${self.version}.`);
  }
}
