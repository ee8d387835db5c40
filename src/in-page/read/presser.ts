import type { PressEffect, PressReport } from '../../model/controls.ts';
import type { SnapshotElement } from '../../model/snapshot.ts';
import { withoutAnchor, withoutFragment } from '../../model/url-parts.ts';
import { click, pressEscape } from './click.ts';
import { type Control, findControls } from './controls.ts';
import type { PageDriver } from './page-driver.ts';
import { lengthOf } from './shown-text.ts';
import { lengthOfRuns, type Run, View, withoutNumbers } from './view.ts';

/** How often one page waits for presses. Many controls of one kind are pressed in one round. */
const MAX_ROUNDS = 1000;
/** Text that replaces other text is only a remark, such as "Thanks for your feedback", unless it is this long. */
const MIN_PANEL_CHARS = 30;
/** Text that follows a refused write is an answer to it, such as an error, unless it is this long. */
const MIN_CHARS_AFTER_ACTION = 200;
/** A counter or a remark is a text or two. This many are rows, however short or alike. */
const MIN_ROWS = 3;
/** A page that has lost no more of its text than this still shows itself. */
const MAX_LOST_SHARE = 0.05;

/** What a round of presses came to. */
export interface Change {
  effect: PressEffect;
  /** The texts and links that the page had not shown before. */
  added: string[];
  links: SnapshotElement[];
  /** The addresses that it went for. */
  routes: string[];
  /** The texts that it no longer shows, labels aside. */
  lost: Set<string>;
  /** It has taken away what a press is for: text, or for a menu links. */
  hasFolded: boolean;
  madeRequests: boolean;
}

/** Presses controls, and judges each press by comparing the page before and after. */
export class Presser {
  /** Another view has taken the page's place for good, so no later text is the page's own. */
  hasLostPage = false;
  #rounds = 0;
  #view: View | undefined;
  #controls: { root: SnapshotElement; found: Control[] } | undefined;
  readonly #seenTexts = new Set<string>();
  readonly #seenGists = new Set<string>();
  readonly #seenLinks = new Set([withoutAnchor(location.href)]);
  readonly #reports = new Map<string, PressReport>();
  readonly #driver: PageDriver;

  constructor(driver: PageDriver) {
    this.#driver = driver;
  }

  get reports(): PressReport[] {
    return [...this.#reports.values()];
  }

  /** The controls that the page shows now. */
  get controls(): Control[] {
    const root = this.#driver.look();
    if (this.#controls?.root !== root) this.#controls = { root, found: findControls(root) };
    return this.#controls.found;
  }

  /** Asked before each round. A refusal marks the page as partly read. */
  mayPress(): boolean {
    return this.#driver.mayGoOn('presses', this.#rounds < MAX_ROUNDS);
  }

  /**
   * Presses controls of one kind. The text that they add joins the page's, unless they are menus.
   * `isFirst`: they have not been pressed before.
   */
  async press([first, ...rest]: [Control, ...Control[]], { isFirst = false } = {}): Promise<Change> {
    const driver = this.#driver;
    const { tracker } = driver;
    const before = this.#look();
    this.#remember(before);
    const known = { routes: tracker.routes.size, actions: tracker.actions, requests: tracker.work.awaited.request };
    this.#rounds += 1;
    await driver.press(first.kind, () => {
      for (const { element } of [first, ...rest]) click(element);
    });

    const after = this.#look();
    const routes = [...tracker.routes].slice(known.routes);
    for (const route of routes) tracker.routes.delete(route);
    const lost = before.lostBy(after).filter(({ holder }) => holder !== first.element);
    // What unfolds counts even if it stands elsewhere too, as the fields of a schema do under each operation.
    const hasUnfolded = isFirst && lost.length === 0;
    const unfolded = new Set(hasUnfolded ? before.gainedBy(after) : []);
    const fresh = after.runs.filter((run) => !this.#seenTexts.has(run.text) || unfolded.has(run));
    const added = fresh.filter(({ isLabel, holder }) => !isLabel && holder !== first.element);
    const change: Change = {
      effect: 'nothing',
      added: added.map(({ text }) => text),
      links: [...after.links].flatMap(([page, link]) => (this.#seenLinks.has(page) ? [] : link)),
      routes,
      lost: new Set(lost.map(({ text }) => text)),
      hasFolded: first.isMenu ? [...before.links.keys()].some((page) => !after.links.has(page)) : lost.length > 0,
      madeRequests: tracker.work.awaited.request !== known.requests,
    };
    const hasLeft =
      (routes.length > 0 && lengthOfRuns(lost) > MAX_LOST_SHARE * lengthOfRuns(before.runs)) ||
      (first.type !== 'tab' && before.isReplacedBy(after));
    const isPopup = added.length > 0 && added.every((run) => before.isCoveredBy(run));
    if (hasLeft) change.effect = 'left';
    else if (isPopup && !first.isMenu) change.effect = 'popup';
    else change.effect = this.#judge(change, first, { triedAction: tracker.actions > known.actions, hasUnfolded });

    const isKept = !first.isMenu && (change.effect === 'added' || (first.type !== 'unmarked' && !hasLeft && !isPopup));
    if (isKept) this.#keep(change, fresh, first.element);
    else if (!first.isMenu) driver.passOver(isPopup ? after.runs.filter((run) => before.isCoveredBy(run)) : fresh);
    if (change.effect === 'popup') await driver.press(first.kind, pressEscape);
    if (hasLeft) await this.#goBack(first, before, change);
    for (const { attrs } of change.links) this.#seenLinks.add(withoutAnchor(attrs.href ?? ''));
    this.#report(first, 1 + rest.length, change, isKept);
    return change;
  }

  #judge(
    { added, links, routes, lost }: Change,
    { type, isMenu }: Control,
    { triedAction, hasUnfolded }: { triedAction: boolean; hasUnfolded: boolean },
  ): PressEffect {
    const length = isMenu ? 0 : lengthOf(added);
    if (triedAction && links.length < 2 && length < MIN_CHARS_AFTER_ACTION) return 'action';
    if (links.length > 0 || (length > 0 && type !== 'unmarked')) return 'added';
    const isCounter = !hasUnfolded && added.every((text) => this.#seenGists.has(withoutNumbers(text)));
    const isRemark = lost.size > 0 && length < MIN_PANEL_CHARS;
    if (length > 0 && (added.length >= MIN_ROWS || !(isCounter || isRemark))) return 'added';
    return routes.length > 0 ? 'left' : 'nothing';
  }

  #keep(change: Change, fresh: Run[], pressed: Element): void {
    // Neither "Show less" nor "Showing 11 to 20" is text of the page.
    this.#driver.passOver(
      fresh.filter(({ holder, isLabel }) => (isLabel && pressed.contains(holder)) || holder.matches('[role=status]')),
    );
    this.#driver.gather();
    // A hash route that has only unfolded a part of this page is no page.
    const unfolded = change.routes.filter((route) => withoutFragment(route) === withoutFragment(location.href));
    this.#driver.unlink(unfolded);
    change.routes = change.routes.filter((route) => !unfolded.includes(route));
  }

  /** The navigation was blocked, but a router believes that it happened. This event makes it read the URL again. */
  async #goBack({ kind }: Control, before: View, { added, routes }: Change): Promise<void> {
    const event = new PopStateEvent('popstate', { state: history.state as unknown });
    if (routes.length > 0) await this.#driver.press(kind, () => dispatchEvent(event));
    const now = this.#look();
    const shown = new Set(now.runs.map(({ text }) => text));
    const stayed = added.filter((text) => shown.has(text));
    this.hasLostPage ||= before.isReplacedBy(now) || 2 * lengthOf(stayed) > lengthOf(added);
  }

  #look(): View {
    const root = this.#driver.look();
    if (this.#view?.root !== root) this.#view = new View(root);
    return this.#view;
  }

  #remember({ runs, links }: View): void {
    for (const { text } of runs) {
      if (!this.#seenTexts.has(text)) this.#seenGists.add(withoutNumbers(text));
      this.#seenTexts.add(text);
    }
    for (const page of links.keys()) this.#seenLinks.add(page);
  }

  #report({ kind, label }: Control, presses: number, { effect, added, links, routes }: Change, isKept: boolean): void {
    const report = this.#reports.get(`${effect} ${kind}`) ?? { label, effect, presses: 0, characters: 0, links: 0 };
    this.#reports.set(`${effect} ${kind}`, report);
    report.presses += presses;
    report.characters += isKept ? lengthOf(added) : 0;
    report.links += links.length + routes.length;
  }
}
