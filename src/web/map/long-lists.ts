import { button, type Child, element, onPress } from '../dom.ts';
import { formatNumber } from './words.ts';

const AT_FIRST = 6;
const STEP = 200;

/** The lists of one panel. Each starts short, and grows on request. */
export class LongLists {
  readonly #lengths = new Map<string, number>();

  constructor(panel: HTMLElement, onGrow: () => void) {
    onPress(panel, 'more', (name) => {
      this.#lengths.set(name, this.#lengthOf(name) + STEP);
      onGrow();
    });
  }

  shorten(): void {
    this.#lengths.clear();
  }

  list<Item>(name: string, items: Item[], describe: (item: Item) => Child[]): HTMLElement {
    const shown = items.slice(0, this.#lengthOf(name));
    const left = items.length - shown.length;
    return element(
      'div',
      { class: `list ${name.toLowerCase().replace(/\W+/g, '-')}` },
      element('h3', {}, `${name} `, element('b', {}, formatNumber(items.length))),
      shown.length > 0 &&
        element('ul', { 'aria-label': name }, ...shown.map((item) => element('li', {}, ...describe(item)))),
      left > 0 && button('more', name, { class: 'more' }, `Show ${formatNumber(Math.min(left, STEP))} more`),
    );
  }

  #lengthOf(name: string): number {
    return this.#lengths.get(name) ?? AT_FIRST;
  }
}
