import { withoutAnchor } from '../../model/url-parts.ts';
import type { Control } from './controls.ts';
import type { Change, Presser } from './presser.ts';
import type { Trials } from './trials.ts';

const MAX_DEPTH = 12;

type Found = Pick<Change, 'links' | 'routes'>;

/** Opens menus, trees and pickers for the links that they hold. It runs once the page's text is read. */
export class MenuOpener {
  /** The names of the controls that have been pressed or passed over. */
  readonly #met = new Set<string>();
  readonly #presser: Presser;
  readonly #trials: Trials;

  constructor(presser: Presser, trials: Trials) {
    this.#presser = presser;
    this.#trials = trials;
  }

  async run(): Promise<void> {
    const menus = this.#newControls().filter((control) => control.isMenu || this.#trials.leavesPage(control));
    for (const [{ name }, key] of menus.map((menu) => [menu, keyOf(menu)] as const)) {
      const control = this.#find(name);
      if (!control || !this.#trials.admits(control) || this.#trials.recalls(key)) continue;
      const found: Found = { links: [], routes: [] };
      if (!(await this.#open(control, found, 0))) return;
      const isEmpty = found.links.length + found.routes.length === 0;
      // An unmarked control may lead elsewhere on each page, unless it has shown itself to be a branch beside a link.
      const isBranch = control.type !== 'unmarked' || (key !== name && found.links.length > 0);
      this.#trials.record(key, isBranch ? 'everywhere' : 'if-repeated', found);
      this.#trials.record(control.kind, isEmpty ? 'if-repeated' : 'nowhere', { links: [], routes: [] });
    }
  }

  /** Presses a control, and then all that it brings. Resolves to false if no press was left for it. */
  async #open(control: Control, found: Found, depth: number): Promise<boolean> {
    if (control.type === 'picker') return this.#pick(control, found);
    let change = await this.#press(control, found);
    if (!change) return false;
    if (control.type === 'unmarked') {
      // It may be "More", which goes on adding, or a toggle, which the last press has then closed.
      while (change?.effect === 'added') change = await this.#press(this.#find(control.name), found);
      if (change?.effect === 'nothing' && change.hasFolded) await this.#press(this.#find(control.name), found);
    }
    // What came with another view is not part of the menu.
    const items = this.#newControls().filter(() => depth < MAX_DEPTH && change?.effect !== 'left');
    for (const { name } of items) {
      // A popup closes when one of its items is pressed.
      if (!this.#find(name)) await this.#press(this.#find(control.name), found);
      const item = this.#find(name);
      if (item && this.#trials.admits(item)) await this.#open(item, found, depth + 1);
    }
    return true;
  }

  async #pick(list: Control, found: Found): Promise<boolean> {
    for (const element of list.element.querySelectorAll('option:enabled:not(:checked)')) {
      if (!this.#trials.admits(list)) break;
      if (!(await this.#press({ ...list, element }, found))) return false;
    }
    return true;
  }

  async #press(control: Control | undefined, found: Found): Promise<Change | undefined> {
    if (!control || !this.#presser.mayPress()) return undefined;
    const change = await this.#presser.press([{ ...control, isMenu: true }]);
    this.#trials.sample(control.kind, change);
    for (const link of change.links) found.links.push(link);
    found.routes.push(...change.routes);
    return change;
  }

  #newControls(): Control[] {
    return this.#presser.controls.filter(({ name, isOpen }) => !this.#met.has(name) && this.#met.add(name) && !isOpen);
  }

  #find(name: string): Control | undefined {
    return this.#presser.controls.find((control) => control.name === name && !control.isOpen);
  }
}

/** Names a menu on every page that has it. The link beside a branch tells "Guides" of one version from that of another. */
function keyOf({ element, type, label, name }: Control): string {
  if (type === 'picker') return `picker ${label} ${element.textContent?.slice(0, 200)}`;
  const neighbour = type === 'popup' ? undefined : element.parentElement?.closest(':has(a[href]:not([href^="#"]))');
  const href = neighbour?.querySelector<HTMLAnchorElement>('a[href]:not([href^="#"])')?.href;
  return typeof href === 'string' ? `${label} beside ${withoutAnchor(href)}` : name;
}
