import { once, setMaxListeners } from 'node:events';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis, type RedisOptions } from 'ioredis';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import { unbracketed } from '../../model/url-parts.ts';
import { trustedContext } from '../../net/authorities.ts';
import { SOCKET_OPTIONS } from '../../net/connections.ts';
import { describeNetworkError } from '../../net/network-error.ts';

const ANSWER_TIMEOUT_MS = 20_000;
const RECONNECT_MS = 500;
/** Routers drop an idle connection without a word, and a subscriber would never notice. */
const PING_MS = 10_000;

/**
 * A process's ioredis clients. They fail as one, on any error, and never reconnect: what Redis remembers after a
 * break cannot be known, so the owner opens a new `RedisConnection` and starts anew.
 */
export class RedisConnection {
  readonly commands: Redis;
  readonly subscriber: Redis;
  /** Aborts when the connection breaks or is closed. Its reason is a phrase for a person. */
  readonly ended: AbortSignal;
  readonly #end = new AbortController();
  readonly #clients: Redis[] = [];
  readonly #options: RedisOptions;

  private constructor(url: string) {
    this.#options = optionsOf(new URL(url));
    this.ended = this.#end.signal;
    setMaxListeners(0, this.ended);
    this.commands = this.addClient();
    this.subscriber = this.addClient();
    const pings = setInterval(() => this.watch(this.#ping()), PING_MS);
    this.ended.addEventListener('abort', () => clearInterval(pings));
  }

  static async open(url: string, signal: AbortSignal): Promise<RedisConnection> {
    signal.throwIfAborted();
    const connection = new RedisConnection(url);
    const close = (): void => connection.close();
    signal.addEventListener('abort', close);
    await Promise.race([connection.#ping().catch((error: unknown) => connection.fail(error)), connection.whenEnded()]);
    signal.removeEventListener('abort', close);
    signal.throwIfAborted();
    if (connection.ended.aborted)
      throw new RenderCrawlError('workers', `${nameOfRedis(url)} ${connection.ended.reason}.`);
    return connection;
  }

  /** Tries until it succeeds or `signal` aborts. */
  static async reopen(url: string, signal: AbortSignal): Promise<RedisConnection | undefined> {
    while (!signal.aborted) {
      try {
        await sleep(RECONNECT_MS, undefined, { signal });
        return await RedisConnection.open(url, signal);
      } catch {
        // The caller has logged why the last connection broke.
      }
    }
    return undefined;
  }

  /** One more client, for commands that block. */
  addClient(): Redis {
    const redis = new Redis(this.#options)
      .on('error', (error) => this.fail(error))
      .on('end', () => this.fail(new Error('the connection was closed')));
    this.#clients.push(redis);
    return redis;
  }

  /** Fails the connection if a command that nobody awaits is rejected. */
  watch(command: Promise<unknown>): void {
    command.catch((error: unknown) => this.fail(error));
  }

  fail(error: unknown): void {
    if (this.ended.aborted) return;
    this.#end.abort(describe(error, this.#options.password));
    for (const redis of this.#clients) redis.disconnect();
  }

  async whenEnded(): Promise<void> {
    if (!this.ended.aborted) await once(this.ended, 'abort');
  }

  close(): void {
    this.fail(new Error('the connection was closed'));
  }

  #ping(): Promise<unknown> {
    return Promise.all([this.commands.ping(), this.subscriber.ping()]);
  }
}

/** Names the server for messages, without the password. */
export function nameOfRedis(url: string): string {
  const { hostname, port } = new URL(url);
  return `Redis at ${hostname}:${port || 6379}`;
}

function optionsOf({ protocol, hostname, port, username, password, pathname }: URL): RedisOptions {
  const host = unbracketed(hostname);
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || undefined,
    tls:
      protocol === 'rediss:'
        ? { ...SOCKET_OPTIONS, servername: isIP(host) ? undefined : host, secureContext: trustedContext() }
        : undefined,
    retryStrategy: () => null,
    maxRetriesPerRequest: null,
    socketTimeout: ANSWER_TIMEOUT_MS,
  };
}

function describe(error: unknown, password: string | undefined): string {
  const message = messageOf(error);
  if (message.startsWith('WRONGPASS')) return 'refused the user name or the password';
  if (message.startsWith('NOAUTH')) return 'wants a password; put it in the URL or in RENDER_CRAWL_REDIS_PASSWORD';
  if (message.startsWith('Protocol error')) return 'does not answer as Redis does';
  if (!(error instanceof Error && error.name === 'ReplyError')) {
    // `--insecure` does not apply to Redis.
    return `cannot be reached (${describeNetworkError(error).replace(/ \(--insecure.*/, '')})`;
  }
  // Redis repeats the arguments of a command that it does not know.
  const gist = message.replace(/(,? with args|\.?$).*/s, '');
  return `refused a command (${password ? gist.replaceAll(password, '***') : gist})`;
}
