import { randomUUID } from 'node:crypto';
import { messageOf, RenderCrawlError } from '../../model/errors.ts';
import type { Visit, Visitor, VisitRequest } from '../../model/visit.ts';
import { Worker } from '../../vendor/bullmq.ts';
import type { Spacing } from '../spacing.ts';
import { CrawlKeys } from './keys.ts';
import { packVisit } from './packed-visit.ts';
import {
  type Brief,
  type Instruction,
  type News,
  type Presence,
  type SharedSettings,
  SILENT_BEATS,
} from './protocol.ts';
import type { RedisLink } from './redis-link.ts';
import { orderSchema } from './schemas.ts';

/** The crawl sends no more than the worker has room for, so this is only a backstop. */
const MAX_ORDERS = 2000;
const MAX_BRIEFS = 16;

export interface ShiftParts {
  /** Makes the crawl's own visitor, which holds the crawl's delay through `spacing`. */
  createVisitor: (settings: SharedSettings, spacing: Spacing, onNotice: (message: string) => void) => Visitor;
  /** This machine cannot visit pages, as when its browser does not start. */
  onUnfit: (error: RenderCrawlError) => void;
}

/** A worker's service for one crawl. It has a queue and a browser of its own, and leaves neither behind. */
export class Shift {
  readonly channel: string;
  /** Resolves once it has tidied up. */
  readonly closed: Promise<void>;
  visits = 0;
  readonly #id = randomUUID();
  #end: () => void = () => {};
  #isOver = false;
  #isRenewing = false;
  #silentBeats = 0;
  #own: { visitor: Visitor; settings: SharedSettings } | undefined;
  readonly #briefs = new Map<number, Brief>();
  /** A cancellation does not queue, and so may be here before its order. */
  readonly #orders = new Map<string, AbortController>();
  readonly #orderOf = new WeakMap<VisitRequest, string>();
  readonly #turns = new Map<string, () => void>();
  readonly #subscribed: Promise<unknown>;
  readonly #queue: Worker<unknown>;
  readonly #keys: CrawlKeys;
  readonly #link: RedisLink;
  readonly #parts: ShiftParts;

  constructor(link: RedisLink, crawl: string, parts: ShiftParts) {
    this.#link = link;
    this.#parts = parts;
    this.#keys = new CrawlKeys(link.commands, crawl);
    this.channel = this.#keys.channelOf(this.#id);
    this.#subscribed = link.subscriber.subscribe(this.channel);
    this.#queue = new Worker<unknown>(this.#id, ({ id = '', data }) => this.#work(id, data), {
      connection: link.commands,
      prefix: this.#keys.prefix,
      concurrency: MAX_ORDERS,
      skipVersionCheck: true,
      // The crawl knows sooner who holds which page, and hands it on itself.
      skipStalledCheck: true,
    }).on('error', () => this.end());
    this.closed = new Promise<void>((resolve) => {
      this.#end = resolve;
    }).then(() => this.#close());
  }

  answer(presence: Omit<Presence, 'type' | 'orders'>): void {
    this.#silentBeats = 0;
    const tell = (): void => this.#report({ type: 'present', ...presence, orders: [...this.#orders.keys()] });
    this.#link.watch(this.#subscribed.then(tell));
  }

  follow(instruction: Instruction): void {
    if (instruction.type === 'go') this.#turns.get(instruction.order)?.();
    else if (instruction.type === 'cancel') this.#controllerOf(instruction.order).abort();
    else this.end();
  }

  async beat(): Promise<void> {
    if (++this.#silentBeats > SILENT_BEATS || !(await this.#keys.isHeard(this.#keys.prefix))) this.end();
  }

  end(): void {
    this.#isOver = true;
    this.#end();
  }

  async #work(id: string, data: unknown): Promise<void> {
    const { signal } = this.#controllerOf(id);
    this.#link.watch(this.#renewQueue());
    try {
      signal.throwIfAborted();
      this.#report(await this.#carryOut(id, data, signal));
    } catch (error) {
      if (error instanceof RenderCrawlError && error.code === 'browser') this.#parts.onUnfit(error);
      else if (!signal.aborted) this.#report({ type: 'visited', order: id, visit: failureOf(data, error) });
    } finally {
      this.#orders.delete(id);
      this.#turns.delete(id);
    }
  }

  /** Taking an order may create keys. A renewal that is still under way comes after that, and so will do. */
  async #renewQueue(): Promise<void> {
    if (this.#isRenewing) return;
    this.#isRenewing = true;
    await this.#keys.renewQueue(this.#id, []);
    this.#isRenewing = false;
  }

  async #carryOut(id: string, data: unknown, signal: AbortSignal): Promise<News> {
    const { data: order, error } = orderSchema.safeParse(data);
    if (!order) throw new Error(`it does not accept the ${error.issues[0]?.path.join('.')} that it was sent`);
    const brief = order.brief ?? this.#briefs.get(order.briefId);
    if (!brief || this.#isOver) return { type: 'unbriefed', order: id };
    this.#remember(order.briefId, brief);

    const request = { ...order.request, rules: brief.rules };
    this.#orderOf.set(request, id);
    const visit = await this.#visitorFor(brief).visit(request, signal);
    this.visits += 1;
    return { type: 'visited', order: id, ...packVisit(visit) };
  }

  #remember(id: number, brief: Brief): void {
    this.#briefs.delete(id);
    this.#briefs.set(id, brief);
    const [oldest] = this.#briefs.keys();
    if (oldest !== undefined && this.#briefs.size > MAX_BRIEFS) this.#briefs.delete(oldest);
  }

  #visitorFor({ settings }: Brief): Visitor {
    const spacing: Spacing = { wait: (request, signal) => this.#awaitTurn(request, signal) };
    const onNotice = (message: string): void => this.#report({ type: 'notice', message });
    this.#own ??= { settings, visitor: this.#parts.createVisitor(settings, spacing, onNotice) };
    // They are all that changes in a run: a seed that has moved takes its credentials along.
    Object.assign(this.#own.settings.credentials, settings.credentials);
    return this.#own.visitor;
  }

  async #awaitTurn(request: VisitRequest, signal: AbortSignal): Promise<void> {
    const order = this.#orderOf.get(request);
    if (request.spacingMs === 0 || order === undefined) return;
    signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      this.#turns.set(order, resolve);
      signal.addEventListener('abort', () => resolve());
      this.#report({ type: 'ready', order });
    });
    signal.throwIfAborted();
  }

  #controllerOf(order: string): AbortController {
    const controller = this.#orders.get(order) ?? new AbortController();
    this.#orders.set(order, controller);
    return controller;
  }

  #report(news: News): void {
    if (!this.#isOver) this.#link.watch(this.#keys.post({ ...news, shift: this.#id }));
  }

  async #close(): Promise<void> {
    const signedOff = this.#signOff().catch((error: unknown) => this.#link.fail(error));
    for (const controller of this.#orders.values()) controller.abort();
    await Promise.allSettled([this.#own?.visitor.close(), Promise.race([signedOff, this.#link.whenEnded()])]);
  }

  /** Whoever of the two is the last to write removes the keys. */
  async #signOff(): Promise<void> {
    const keys = this.#keys;
    await this.#queue.close(true);
    await keys.post({ type: 'left', shift: this.#id });
    if (!(await keys.isHeard(keys.prefix))) await keys.removeAll();
    await this.#link.subscriber.unsubscribe(this.channel);
  }
}

function failureOf(order: unknown, error: unknown): Visit {
  const { url = '', path = 'full' } = (order as { request?: Partial<VisitRequest> } | null)?.request ?? {};
  const reason = `the worker could not read it (${messageOf(error).split('\n')[0]})`;
  return { url, path, hops: [], durationMs: 0, kind: 'failed', rule: 'crash', reason };
}
