import type { Redis } from 'ioredis';

/** The TTL of keys, renewed every heartbeat. They expire only if a crawl is killed together with its workers. */
const LIFETIME_S = 60;
const EXPIRE_ALL = `for _, key in ipairs(KEYS) do redis.call('expire', key, ${LIFETIME_S}) end`;
/** What BullMQ keeps for a queue, besides a key for each job, when no job is delayed or retained. */
const QUEUE_KEYS = ['id', 'meta', 'wait', 'active', 'marker', 'events'];

/** Pub/sub channels are shared by all of Redis's numbered databases, so the name includes the number. */
export function announcementChannel(redis: Redis): string {
  return `render-crawl:calls:${redis.options.db ?? 0}`;
}

/** The keys and channels of one crawl. Redis holds no others of ours. */
export class CrawlKeys {
  /** Also the channel that the crawl listens to, which is how workers know that it is alive. */
  readonly prefix: string;
  readonly inbox: string;
  readonly #redis: Redis;

  constructor(redis: Redis, crawl: string) {
    this.#redis = redis;
    this.prefix = `render-crawl:crawl:${crawl}`;
    this.inbox = `${this.prefix}:inbox`;
  }

  /** The channel for a session's control messages. The crawl takes its subscriber as a sign of life. */
  channelOf(sessionId: string): string {
    return `${this.prefix}:${sessionId}`;
  }

  async hasSubscriber(channel: string): Promise<boolean> {
    const [, subscribers] = await this.#redis.pubsub('NUMSUB', channel);
    return subscribers !== 0;
  }

  /** Appends to the crawl's inbox. That is a list, since Redis disconnects a subscriber that is sent a large page. */
  post(message: object): Promise<unknown> {
    const redis = this.#redis;
    return Promise.all([redis.rpush(this.inbox, JSON.stringify(message)), redis.expire(this.inbox, LIFETIME_S)]);
  }

  /** Sets the TTL of a session's queue and jobs, to which BullMQ gives none. */
  renewQueue(sessionId: string, taskIds: Iterable<string>): Promise<unknown> {
    const keys = [...QUEUE_KEYS, ...taskIds].map((name) => `${this.prefix}:${sessionId}:${name}`);
    return this.#redis.eval(EXPIRE_ALL, keys.length, keys);
  }

  /** Removes the keys of every crawl id that starts with this one, which covers earlier connections. */
  async removeAll(): Promise<void> {
    for await (const keys of this.#redis.scanStream({ match: `${this.prefix}*`, count: 5000 })) {
      if ((keys as string[]).length > 0) await this.#redis.unlink(keys as string[]);
    }
  }
}
