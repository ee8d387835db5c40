import type { Unread } from '../../model/controls.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';
import { withoutFragment } from '../../model/url-parts.ts';
import { realNow } from '../natives.ts';
import type { Tracker } from '../tracker.ts';
import { CopyCache } from './copy-cache.ts';
import { merge } from './merge.ts';
import { type Sync, settle, settleScripts } from './settle.ts';
import { sourceOf, takeSnapshot } from './snapshot.ts';
import type { Run } from './view.ts';

/** How far the clock may be moved for what one scroll or press has started. */
const ACTION_BUDGET_MS = 2500;

export interface Effect {
  added: boolean;
  removed: boolean;
}

/** Does to a loaded page what a person would, and gathers all that it shows meanwhile. */
export class PageDriver {
  readonly tracker: Tracker;
  /** The first budget that ran out. */
  exhausted: Unread['partly'];
  #gathered: SnapshotElement;
  #latest: { root: SnapshotElement; mutations: number; isGathered: boolean };
  /** Text that stays out of the page's, by the element that holds it. */
  readonly #passedOver = new Map<Element, Set<string>>();
  readonly #copies = new CopyCache();
  readonly #unlinked = new Set<string>();
  readonly #first: SnapshotElement;
  readonly #sync: Sync;
  readonly #endsAt: number;
  /** The deadline that the visit began with. */
  readonly #deadline: number;

  /** Each scroll and press renews the page's `deadline`, until they have taken `budgetMs`. */
  constructor(tracker: Tracker, sync: Sync, first: SnapshotElement, deadline: number, budgetMs: number) {
    this.#endsAt = realNow() + budgetMs;
    this.tracker = tracker;
    this.#sync = sync;
    this.#gathered = this.#first = first;
    this.#latest = { root: first, mutations: tracker.text.counts.mutations, isGathered: true };
    this.#deadline = deadline;
    tracker.holdsPage = () => true;
  }

  /** Asked when there is more to do. If time or the budget has run out, the page counts as partly read. */
  mayGoOn(budget: 'presses' | 'scrolling', isLeft: boolean): boolean {
    const hasTime = realNow() < this.#endsAt;
    if (!hasTime || !isLeft) this.exhausted ??= hasTime ? budget : 'time';
    return hasTime && isLeft;
  }

  scroll(action: () => void): Promise<Effect> {
    return this.#act('scroll', () => {
      action();
      this.tracker.needsFrame = true;
    });
  }

  /** A scroll that waits only for the page's scripts, which costs a fraction. A real `scroll` has to follow. */
  skim(action: () => void): Promise<Effect> {
    return this.#act('scroll', action, settleScripts);
  }

  /** The host hears of each kind of control first: it has to refuse writes, and to know which press hung a page. */
  async press(kind: string, action: () => void): Promise<void> {
    if (this.tracker.pressing !== kind) {
      this.tracker.beginPressing(kind);
      this.#renewDeadline();
      await this.#sync();
    }
    await this.#act('click', action);
  }

  /** The page as it is now. */
  look(): SnapshotElement {
    const { mutations } = this.tracker.text.counts;
    if (mutations !== this.#latest.mutations)
      this.#latest = { root: takeSnapshot(this.tracker, this.#copies), mutations, isGathered: false };
    return this.#latest.root;
  }

  /** Adds what the page shows now to what it has shown. */
  gather(): void {
    const root = this.look();
    if (this.#latest.isGathered) return;
    this.#latest.isGathered = true;
    this.#gathered = merge(this.#gathered, this.#passedOver.size > 0 ? this.#withoutPassedOver(root) : root);
  }

  /** Keeps text out of all that is gathered from now on, such as a message that a press has left on the page. */
  passOver(runs: Run[]): void {
    for (const { holder, text } of runs)
      this.#passedOver.set(holder, (this.#passedOver.get(holder) ?? new Set()).add(text));
  }

  /** Drops the links to these addresses. */
  unlink(routes: string[]): void {
    for (const route of routes) this.#unlinked.add(route);
  }

  /** Also drops the hash links with the class of an unlinked one. Had there been time, they too would only have unfolded a part. */
  unlinkAlike(): void {
    const here = withoutFragment(location.href);
    const links = linksIn(this.#gathered).filter(({ attrs }) => withoutFragment(attrs.href ?? '') === here);
    const classes = new Set(
      links.flatMap(({ attrs }) => (this.#unlinked.has(attrs.href ?? '') ? (attrs.class ?? []) : [])),
    );
    this.unlink(links.flatMap(({ attrs }) => (classes.has(attrs.class ?? '') ? (attrs.href ?? []) : [])));
  }

  /** All that was gathered, under the head that the page came with. */
  result(): SnapshotElement {
    const isHead = (node: SnapshotElement | string): boolean => typeof node !== 'string' && node.tag === 'head';
    for (const { attrs } of this.#unlinked.size > 0 ? linksIn(this.#gathered) : [])
      if (this.#unlinked.has(attrs.href ?? '')) delete attrs.href;
    const children = [
      ...this.#first.children.filter(isHead),
      ...this.#gathered.children.filter((node) => !isHead(node)),
    ];
    return { ...this.#first, children };
  }

  /** Does something to the page and waits for all that follows from it. */
  async #act(kind: 'scroll' | 'click', action: () => void, wait = settle): Promise<Effect> {
    const { tracker } = this;
    const before = tracker.text.counts;
    this.#renewDeadline();
    tracker.clock.renew(ACTION_BUDGET_MS);
    tracker.repeats.forget();
    tracker.work.stir(kind);
    action();
    await wait(tracker, this.#sync);
    const after = tracker.text.counts;
    return { added: after.additions !== before.additions, removed: after.removals !== before.removals };
  }

  #renewDeadline(): void {
    this.tracker.extraMs = realNow() + this.tracker.timeoutMs - this.#deadline;
  }

  #withoutPassedOver(element: SnapshotElement): SnapshotElement {
    const source = sourceOf(element);
    const texts = source && this.#passedOver.get(source);
    const children = element.children
      .filter((child) => typeof child !== 'string' || !texts?.has(child.trim()))
      .map((child) => (typeof child === 'string' ? child : this.#withoutPassedOver(child)));
    const isSame =
      children.length === element.children.length &&
      children.every((child, index) => child === element.children[index]);
    return isSame ? element : { ...element, children };
  }
}

function linksIn(element: SnapshotElement, found: SnapshotElement[] = []): SnapshotElement[] {
  if (element.attrs.href !== undefined) found.push(element);
  for (const child of element.children) if (typeof child !== 'string') linksIn(child, found);
  return found;
}
