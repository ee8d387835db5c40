import { randomUUID } from 'node:crypto';
import { RenderCrawlError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Capacity, Visit, Visitor, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { createSpacing } from '../spacing.ts';
import { Crew, type CrewParts } from './crew.ts';
import { Dispatcher, type PendingVisit } from './dispatcher.ts';
import { CrawlKeys } from './keys.ts';
import { BEAT_MS, SILENT_BEATS } from './protocol.ts';
import { nameOfRedis, RedisLink } from './redis-link.ts';

/** A worker that has heard the call answers sooner than this, unless its machine is very busy. */
const QUIET_BEATS = 5;

export interface RemoteOptions extends Pick<CrewParts, 'info' | 'warn'> {
  redis: string;
  /** How long pages may wait while there is no worker or no Redis. */
  waitForWorkersMs?: number;
}

/** Visits pages through the workers on a Redis. It outlasts any of them, and a restart of Redis. */
export class RemoteVisitor implements Visitor {
  #crew: Crew;
  #links = 0;
  /** Beats in which pages had no worker, since one last had any. */
  #strandedBeats = 0;
  #hasHadWorkers = false;
  #failure: RenderCrawlError | undefined;
  readonly #id = randomUUID();
  readonly #closing = new AbortController();
  readonly #dispatcher: Dispatcher;
  readonly #parts: CrewParts;
  readonly #options: RemoteOptions;
  readonly #timer: NodeJS.Timeout;

  private constructor(link: RedisLink, settings: VisitSettings, options: RemoteOptions) {
    const { info, warn } = options;
    const needsOneBrowser = settings.session !== undefined || settings.login !== undefined;
    if (needsOneBrowser) info('A session lives in one browser, so this crawl uses one worker at a time.');
    this.#options = options;
    this.#dispatcher = new Dispatcher(needsOneBrowser);
    const onProgress = (): void => {
      this.#strandedBeats = 0;
      this.#hasHadWorkers = true;
    };
    this.#parts = { settings, dispatcher: this.#dispatcher, spacing: createSpacing(), info, warn, onProgress };
    this.#crew = this.#gather(link);
    this.#timer = setInterval(() => this.#beat(), BEAT_MS);
  }

  static async connect(settings: VisitSettings, options: RemoteOptions, signal: AbortSignal): Promise<RemoteVisitor> {
    return new RemoteVisitor(await RedisLink.open(options.redis, signal), settings, options);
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
    const { link } = this.#crew;
    const tidy = async (): Promise<void> => {
      await this.#crew.close();
      await new CrawlKeys(link.commands, this.#id).removeAll();
    };
    // Without Redis, the keys are left to expire.
    await Promise.race([tidy().catch(() => {}), link.whenEnded()]);
    link.close();
  }

  /** On each link the crawl goes by a new name, so that nothing which Redis has kept from before is acted on. */
  #gather(link: RedisLink): Crew {
    void link.whenEnded().then(() => this.#reconnect(link));
    return new Crew(link, `${this.#id}-${++this.#links}`, this.#parts);
  }

  async #reconnect(broken: RedisLink): Promise<void> {
    const { redis, warn, info } = this.#options;
    const { signal } = this.#closing;
    if (signal.aborted) return;
    warn(`${nameOfRedis(redis)} ${broken.ended.reason}. Trying again for up to ${this.#waitForWorkersMs / 1000} s.`);
    const link = await RedisLink.reopen(redis, signal);
    if (!link) return;
    info(`${nameOfRedis(redis)} answers again.`);
    this.#crew = this.#gather(link);
  }

  #beat(): void {
    const { link, isHeard } = this.#crew;
    const { redis, warn } = this.#options;
    if (!link.ended.aborted) link.watch(this.#crew.beat());
    if (!this.#dispatcher.isStranded) return;

    const beats = ++this.#strandedBeats;
    const problem = link.ended.aborted
      ? `${nameOfRedis(redis)} ${link.ended.reason}`
      : `No worker is ${this.#hasHadWorkers ? 'left' : 'running'} on ${nameOfRedis(redis)}`;
    if (beats * BEAT_MS > this.#waitForWorkersMs && (!isHeard || beats > SILENT_BEATS)) {
      const outcome = this.#parts.settings.inspect
        ? 'the check has stopped'
        : 'nothing was published; --resume continues';
      this.#failure = new RenderCrawlError('workers', `${problem}, so ${outcome}.`);
      this.#dispatcher.rejectWaiting(this.#failure);
    } else if (!link.ended.aborted && (!isHeard || beats > QUIET_BEATS)) {
      warn(
        `${problem}. Waiting up to ${this.#waitForWorkersMs / 1000} s for one; start it with "render-crawl worker --redis URL".`,
      );
    }
  }

  get #waitForWorkersMs(): number {
    return this.#options.waitForWorkersMs ?? LIMITS.waitForWorkersMs;
  }
}
