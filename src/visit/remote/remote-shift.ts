import type { UrlRules } from '../../model/url-rules.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { Queue } from '../../vendor/bullmq.ts';
import type { PendingVisit, Taker } from './dispatcher.ts';
import type { CrawlKeys } from './keys.ts';
import { type Instruction, type Order, type Presence, SILENT_BEATS } from './protocol.ts';
import type { RedisLink } from './redis-link.ts';
import { shareSettings } from './schemas.ts';

/** An order that this many answers in a row do not list was lost in Redis, as by a flush or an eviction. */
const MAX_MISSES = 10;
/** A queue's log of events, which nobody reads. */
const EVENTS_KEPT = 10;

interface Sent {
  pending: PendingVisit;
  misses: number;
}

/** The crawl's end of one worker's shift: its queue, and the orders that are open in it. */
export class RemoteShift implements Taker {
  readonly id: string;
  readonly name: string;
  readonly tabs: number;
  isLeaving = false;
  #silentBeats = 0;
  #serial = 0;
  readonly #sent = new Map<string, Sent>();
  readonly #briefIds = new WeakMap<UrlRules, number>();
  #unsent: [id: string, order: Order][] = [];
  readonly #queue: Queue<Order>;
  readonly #link: RedisLink;
  readonly #keys: CrawlKeys;
  readonly #settings: VisitSettings;

  constructor(
    { shift, name, tabs }: Presence & { shift: string },
    link: RedisLink,
    keys: CrawlKeys,
    settings: VisitSettings,
  ) {
    this.id = shift;
    this.name = name;
    this.tabs = tabs;
    this.#link = link;
    this.#keys = keys;
    this.#settings = settings;
    this.#queue = new Queue<Order>(shift, {
      connection: link.commands,
      prefix: keys.prefix,
      skipVersionCheck: true,
      streams: { events: { maxLen: EVENTS_KEPT } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    }).on('error', (error) => link.fail(error));
    link.watch(this.#queue.waitUntilReady().then(() => keys.renewQueue(shift, [])));
  }

  get openOrders(): number {
    return this.#sent.size;
  }

  take(pending: PendingVisit): void {
    const { rules, ...request } = pending.request;
    const serial = ++this.#serial;
    const briefId = this.#briefIds.get(rules) ?? serial;
    this.#briefIds.set(rules, briefId);
    const brief = briefId === serial ? { settings: shareSettings(this.#settings), rules } : undefined;
    // BullMQ keeps plain numbers for ids of its own.
    const id = `order-${serial}`;
    this.#sent.set(id, { pending, misses: 0 });
    if (this.#unsent.push([id, { request, briefId, brief }]) === 1) setImmediate(() => this.#link.watch(this.#flush()));
  }

  cancel(pending: PendingVisit): void {
    for (const [order, sent] of this.#sent) {
      if (sent.pending === pending && this.#sent.delete(order)) this.tell({ type: 'cancel', order });
    }
  }

  pendingOf(order: string): PendingVisit | undefined {
    return this.#sent.get(order)?.pending;
  }

  /** Closes an order, and gives its visit unless that was cancelled. */
  settle(order: string): PendingVisit | undefined {
    const pending = this.pendingOf(order);
    this.#sent.delete(order);
    return pending;
  }

  /** Sends an order again with its brief, which the worker has forgotten. */
  rebrief(order: string): void {
    const pending = this.settle(order);
    if (!pending) return;
    this.#briefIds.delete(pending.request.rules);
    this.take(pending);
  }

  tell(instruction: Instruction): void {
    this.#link.watch(this.#link.commands.publish(this.#keys.channelOf(this.id), JSON.stringify(instruction)));
  }

  /** Says whether the shift is of any further use. */
  answered({ isLeaving, orders }: Presence): boolean {
    this.#silentBeats = 0;
    this.isLeaving = isLeaving;
    const held = new Set(orders);
    for (const [order, sent] of this.#sent) sent.misses = held.has(order) ? 0 : sent.misses + 1;
    const hasLostOrders = [...this.#sent.values()].some(({ misses }) => misses >= MAX_MISSES);
    return !hasLostOrders && !(isLeaving && this.#sent.size === 0);
  }

  /** A killed process stops listening at once. A machine that hangs or is cut off only falls silent. */
  async beat(): Promise<void> {
    const keys = this.#keys;
    const isSilent = ++this.#silentBeats > SILENT_BEATS;
    const [isHeard] = await Promise.all([
      keys.isHeard(keys.channelOf(this.id)),
      keys.renewQueue(this.id, this.#sent.keys()),
    ]);
    if (isSilent || !isHeard) await keys.post({ type: 'vanished', shift: this.id });
  }

  async close(): Promise<void> {
    this.#unsent = [];
    this.#sent.clear();
    this.tell({ type: 'dismiss' });
    await this.#queue.close();
  }

  /** The orders of one turn of the event loop go in one write. */
  async #flush(): Promise<void> {
    const orders = this.#unsent.splice(0);
    if (orders.length === 0) return;
    await this.#queue.addBulk(orders.map(([jobId, data]) => ({ name: 'visit', data, opts: { jobId } })));
    await this.#keys.renewQueue(
      this.id,
      orders.map(([id]) => id),
    );
  }
}
