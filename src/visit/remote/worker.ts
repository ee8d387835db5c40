import { hostname } from 'node:os';
import { formatCount } from '../../model/count.ts';
import type { RenderCrawlError } from '../../model/errors.ts';
import { CrawlKeys, callChannel } from './keys.ts';
import { BEAT_MS, type Instruction, parseMessage, protocolVersion, type Stranger } from './protocol.ts';
import { nameOfRedis, RedisLink } from './redis-link.ts';
import { callSchema } from './schemas.ts';
import { Shift, type ShiftParts } from './shift.ts';

/** How long open pages get once the worker is told to stop. Docker kills it after 10 s. */
const GRACE_MS = 7000;
const NAME = `${hostname()}:${process.pid}`;

export interface WorkerParts extends Pick<ShiftParts, 'createVisitor'> {
  redis: string;
  tabs: number;
  /** Nothing from a site comes here: only the crawl knows which of it is secret. */
  log: (level: 'info' | 'warning', message: string) => void;
}

/** Serves every crawl that calls, until `signal` aborts. It rejects if Redis fails at the start, or the browser ever. */
export async function runWorker(options: WorkerParts, signal: AbortSignal): Promise<void> {
  const { redis, log } = options;
  let link: RedisLink | undefined = await RedisLink.open(redis, signal);
  while (link) {
    await new Service(link, options, signal).run();
    if (signal.aborted) return;
    log('warning', `${nameOfRedis(redis)} ${link.ended.reason}. Trying again until it answers.`);
    link = await RedisLink.reopen(redis, signal);
  }
}

/** A worker's shifts on one link. */
class Service {
  #unfit: RenderCrawlError | undefined;
  readonly #otherVersions = new Set<string>();
  readonly #shifts = new Map<string, Shift>();
  readonly #link: RedisLink;
  readonly #options: WorkerParts;
  readonly #stop: AbortSignal;
  #wake: () => void = () => {};

  constructor(link: RedisLink, options: WorkerParts, stop: AbortSignal) {
    this.#link = link;
    this.#options = options;
    this.#stop = stop;
  }

  async run(): Promise<void> {
    const link = this.#link;
    const { redis, tabs, log } = this.#options;
    const calls = callChannel(link.commands);
    link.subscriber.on('message', (channel, text) =>
      channel === calls ? this.#hear(text) : this.#pass(channel, text),
    );
    const ready = `Worker ${NAME} is ready on ${nameOfRedis(redis)}, with ${formatCount(tabs, 'tab')}.`;
    link.watch(link.subscriber.subscribe(calls).then(() => log('info', ready)));
    const beats = setInterval(() => this.#shifts.forEach((shift) => link.watch(shift.beat())), BEAT_MS);

    const wake = (): void => this.#wake();
    this.#stop.addEventListener('abort', wake);
    link.ended.addEventListener('abort', wake);
    const isCutShort = (): boolean => link.ended.aborted || this.#unfit !== undefined;
    await this.#until(() => isCutShort() || this.#stop.aborted);
    this.#stop.removeEventListener('abort', wake);

    const endShifts = (): void => this.#shifts.forEach((shift) => shift.end());
    const grace = setTimeout(endShifts, GRACE_MS);
    await this.#until(() => isCutShort() || this.#shifts.size === 0);
    endShifts();
    await this.#until(() => this.#shifts.size === 0);
    clearTimeout(grace);
    clearInterval(beats);
    link.close();
    if (this.#unfit) throw this.#unfit;
  }

  async #until(isDone: () => boolean): Promise<void> {
    while (!isDone()) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  #hear(text: string): void {
    const call = callSchema.safeParse(parseMessage(text)).data;
    if (!call) return;
    if (call.version !== protocolVersion()) return this.#decline(call.crawl, call.version);
    const isLeaving = this.#stop.aborted || this.#unfit !== undefined;
    const shift = this.#shifts.get(call.crawl) ?? (isLeaving ? undefined : this.#begin(call.crawl));
    shift?.answer({ name: NAME, tabs: this.#options.tabs, isLeaving });
  }

  #pass(channel: string, text: string): void {
    const instruction = parseMessage<Instruction>(text);
    for (const shift of this.#shifts.values()) if (instruction && shift.channel === channel) shift.follow(instruction);
  }

  #begin(crawl: string): Shift {
    const { createVisitor, log } = this.#options;
    const onUnfit = (error: RenderCrawlError): void => {
      this.#unfit ??= error;
      this.#wake();
    };
    const shift = new Shift(this.#link, crawl, { createVisitor, onUnfit });
    this.#shifts.set(crawl, shift);
    const name = crawl.slice(0, 8);
    log('info', `Joined crawl ${name}.`);
    void shift.closed.then(() => {
      log('info', `Left crawl ${name} after ${formatCount(shift.visits, 'visit')}.`);
      this.#shifts.delete(crawl);
      this.#wake();
    });
    return shift;
  }

  #decline(crawl: string, theirs: string): void {
    const { commands } = this.#link;
    const self: Stranger = { name: NAME, version: protocolVersion() };
    this.#link.watch(commands.publish(new CrawlKeys(commands, crawl).prefix, JSON.stringify(self)));
    if (this.#otherVersions.has(theirs)) return;
    this.#otherVersions.add(theirs);
    this.#options.log('warning', `A crawl is not served: it runs render-crawl ${theirs}, and this is ${self.version}.`);
  }
}
