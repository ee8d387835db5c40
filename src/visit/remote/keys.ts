import type { Redis } from 'ioredis';

/** Each beat renews it, so this is how long keys outlast a crawl that was killed together with its workers. */
const LIFETIME_S = 60;
const EXPIRE_ALL = `for _, key in ipairs(KEYS) do redis.call('expire', key, ${LIFETIME_S}) end`;
/** What BullMQ keeps for a queue, besides a key for each job, when no job is delayed or retained. */
const QUEUE_KEYS = ['id', 'meta', 'wait', 'active', 'marker', 'events'];

/** Channels know nothing of Redis's numbered databases. */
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

  /** A shift listens to it for as long as it lasts. */
  channelOf(sessionId: string): string {
    return `${this.prefix}:${sessionId}`;
  }

  async hasSubscriber(channel: string): Promise<boolean> {
    const [, subscribers] = await this.#redis.pubsub('NUMSUB', channel);
    return subscribers !== 0;
  }

  /** A list, since Redis cuts off a subscriber that is sent a large page. */
  post(message: object): Promise<unknown> {
    const redis = this.#redis;
    return Promise.all([redis.rpush(this.inbox, JSON.stringify(message)), redis.expire(this.inbox, LIFETIME_S)]);
  }

  /** BullMQ lets nothing expire by itself. */
  renewQueue(sessionId: string, taskIds: Iterable<string>): Promise<unknown> {
    const keys = [...QUEUE_KEYS, ...taskIds].map((name) => `${this.prefix}:${sessionId}:${name}`);
    return this.#redis.eval(EXPIRE_ALL, keys.length, keys);
  }

  /** Also those of every crawl whose id starts with this one's. */
  async removeAll(): Promise<void> {
    for await (const keys of this.#redis.scanStream({ match: `${this.prefix}*`, count: 5000 })) {
      if ((keys as string[]).length > 0) await this.#redis.unlink(keys as string[]);
    }
  }
}
