import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../model/count.ts';
import type { VisitSettings } from '../../model/visit.ts';
import type { Spacing } from '../spacing.ts';
import type { Dispatcher } from './dispatcher.ts';
import { CrawlKeys, callChannel } from './keys.ts';
import { unpackVisit } from './packed-visit.ts';
import { type Call, type Presence, parseMessage, protocolVersion, type Report, type Stranger } from './protocol.ts';
import type { RedisLink } from './redis-link.ts';
import { RemoteShift } from './remote-shift.ts';

const REPORTS_AT_ONCE = 64;
const MAX_BLOCK_S = 5;
/** How long the end of a crawl waits for its workers. One that takes longer tidies up after itself. */
const FAREWELL = { polls: 100, pauseMs: 20 };

export interface CrewParts {
  settings: VisitSettings;
  dispatcher: Dispatcher;
  spacing: Spacing;
  info: (message: string) => void;
  warn: (message: string) => void;
  /** A worker has a page of ours, so the way to it works. */
  onProgress: () => void;
}

/** The workers that serve a crawl over one link. It calls them, reads their reports and notices when one is gone. */
export class Crew {
  readonly link: RedisLink;
  #listeners = 0;
  #isClosing = false;
  readonly #shifts = new Map<string, RemoteShift>();
  readonly #dismissed = new Set<string>();
  readonly #strangers = new Set<string>();
  readonly #call: Call;
  readonly #keys: CrawlKeys;
  readonly #parts: CrewParts;

  constructor(link: RedisLink, crawl: string, parts: CrewParts) {
    this.link = link;
    this.#call = { crawl, version: protocolVersion() };
    this.#keys = new CrawlKeys(link.commands, crawl);
    this.#parts = parts;
    link.ended.addEventListener('abort', () => this.#dismiss([...this.#shifts.values()], { died: false }));
    link.subscriber.on('message', (_channel, text) => this.#meetStranger(parseMessage(text)));
    link.watch(link.subscriber.subscribe(this.#keys.prefix).then(() => this.beat()));
    link.watch(this.#readInbox());
  }

  /** Whether a worker that could serve the crawl has heard its last call. */
  get isHeard(): boolean {
    return !this.link.ended.aborted && this.#listeners > this.#strangers.size;
  }

  async beat(): Promise<void> {
    if (this.#isClosing) return;
    const { commands } = this.link;
    [this.#listeners] = await Promise.all([
      commands.publish(callChannel(commands), JSON.stringify(this.#call)),
      ...[...this.#shifts.values()].map((shift) => shift.beat()),
    ]);
  }

  /** After this, a worker that writes a key finds that the crawl is gone, and removes it. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const keys = this.#keys;
    const shifts = [...this.#shifts.values()];
    this.#dismiss(shifts, { died: false });
    for (let poll = 0; poll < FAREWELL.polls; poll++) {
      const heard = await Promise.all(shifts.map(({ id }) => keys.isHeard(keys.channelOf(id))));
      if (!heard.includes(true)) break;
      await sleep(FAREWELL.pauseMs);
    }
    await this.link.subscriber.unsubscribe();
  }

  async #readInbox(): Promise<void> {
    const redis = this.link.connect();
    const { inbox } = this.#keys;
    while (!this.link.ended.aborted) {
      const texts = (await redis.lpop(inbox, REPORTS_AT_ONCE)) ?? (await redis.blpop(inbox, MAX_BLOCK_S))?.slice(1);
      for (const text of texts ?? []) {
        const report = parseMessage<Report>(text);
        if (report && !this.link.ended.aborted) this.#receive(report);
      }
    }
  }

  #receive(report: Report): void {
    const shift = this.#shifts.get(report.shift);
    if (!shift) return report.type === 'present' ? this.#welcome(report) : undefined;
    const { warn, info, onProgress } = this.#parts;
    switch (report.type) {
      case 'present':
        if (report.orders.length > 0) onProgress();
        if (shift.answered(report)) return;
        if (report.isLeaving) info(`Worker ${shift.name} has left.`);
        return this.#dismiss([shift], { died: false });
      case 'visited':
        onProgress();
        return shift.settle(report.order)?.resolve(unpackVisit(report));
      case 'ready':
        return this.#giveTurn(shift, report.order);
      case 'unbriefed':
        return shift.rebrief(report.order);
      case 'notice':
        return warn(report.message);
      case 'left':
        info(`Worker ${shift.name} has left.`);
        return this.#dismiss([shift], { died: false });
      case 'vanished':
        warn(`Worker ${shift.name} is gone${shift.openOrders > 0 ? ', so its pages go to another' : ''}.`);
        return this.#dismiss([shift], { died: true });
    }
  }

  #welcome(presence: Presence & { shift: string }): void {
    if (this.#isClosing || this.#dismissed.has(presence.shift) || presence.isLeaving) return;
    const { settings, dispatcher, info } = this.#parts;
    const shift = new RemoteShift(presence, this.link, this.#keys, settings);
    this.#shifts.set(shift.id, shift);
    info(`Worker ${shift.name} has joined, with ${formatCount(shift.tabs, 'tab')}.`);
    dispatcher.join(shift);
  }

  /** An order may wait in a queue and for a tab, so the delay is held here, when the request is about to be made. */
  #giveTurn(shift: RemoteShift, order: string): void {
    const pending = shift.pendingOf(order);
    if (!pending) return;
    this.#parts.spacing.wait(pending.request, pending.signal).then(
      () => shift.tell({ type: 'go', order }),
      // The order is cancelled by the same signal.
      () => {},
    );
  }

  #dismiss(shifts: RemoteShift[], how: { died: boolean }): void {
    for (const shift of shifts) {
      this.#shifts.delete(shift.id);
      this.#dismissed.add(shift.id);
      this.link.watch(shift.close());
    }
    this.#parts.dispatcher.leave(shifts, how);
  }

  #meetStranger(stranger: Stranger | undefined): void {
    if (!stranger || this.#strangers.has(stranger.name)) return;
    this.#strangers.add(stranger.name);
    const { name, version } = stranger;
    this.#parts.warn(`Worker ${name} is not used: it runs render-crawl ${version}, and this is ${this.#call.version}.`);
  }
}
