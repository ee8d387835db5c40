import type { SnapshotElement } from '../../model/snapshot.ts';

const Observer = MutationObserver;
const EVERYTHING: MutationObserverInit = { subtree: true, childList: true, attributes: true, characterData: true };
/** Below this, every element's style is read again. That also catches what a distant change does through `:has()`. */
const MIN_LARGE_PAGE_ELEMENTS = 10_000;

/** The latest copy of each element, so that a series of snapshots costs about as much as has changed between them. */
export class CopyCache {
  readonly #copies = new WeakMap<Element, SnapshotElement>();
  /** Nodes with a change in or below them, and nodes whose whole subtree may have another style. */
  #changed = new Set<Node>();
  #restyled = new Set<Node>();
  #observer: MutationObserver | undefined;
  #trustsObserver = false;

  /** Call before each snapshot. `isOneTree`: the page has no frames and no shadow roots. */
  begin(isOneTree: boolean): void {
    this.#trustsObserver = this.#observer !== undefined && isOneTree;
    if (this.#observer) this.#record(this.#observer.takeRecords());
    else if (document.getElementsByTagName('*').length >= MIN_LARGE_PAGE_ELEMENTS) {
      this.#observer = new Observer((records) => this.#record(records));
      this.#observer.observe(document, EVERYTHING);
    }
  }

  end(): void {
    this.#changed = new Set();
    this.#restyled = new Set();
  }

  mayBeRestyled(element: Element): boolean {
    return !this.#trustsObserver || this.#restyled.has(element);
  }

  /** The element's copy, if nothing in it has changed and it has these marks still. */
  unchanged(element: Element, marks: number): SnapshotElement | undefined {
    const copy = this.#copies.get(element);
    return copy?.marks === marks && !this.#changed.has(element) ? copy : undefined;
  }

  /** Returns the earlier copy in place of an equal one, so that snapshots can be compared by identity. */
  share(element: Element, fresh: SnapshotElement): SnapshotElement {
    const copy = this.#copies.get(element);
    if (copy && areEqual(copy, fresh)) return copy;
    this.#copies.set(element, fresh);
    return fresh;
  }

  #record(records: MutationRecord[]): void {
    for (const { type, target, addedNodes } of records) {
      for (let node: Node | null = target; node && !this.#changed.has(node); node = node.parentNode)
        this.#changed.add(node);
      for (const node of addedNodes) this.#restyled.add(isStyleSheet(node) ? document.documentElement : node);
      // Selectors reach from an element to the siblings after it.
      for (let node = type === 'attributes' ? target : null; node; node = node.nextSibling) this.#restyled.add(node);
    }
  }
}

function isStyleSheet({ nodeName }: Node): boolean {
  return nodeName === 'STYLE' || nodeName === 'LINK';
}

function areEqual(known: SnapshotElement, { marks, attrs, children }: SnapshotElement): boolean {
  if (known.marks !== marks || known.children.length !== children.length) return false;
  const names = Object.keys(attrs);
  return (
    children.every((child, index) => child === known.children[index]) &&
    names.length === Object.keys(known.attrs).length &&
    names.every((name) => attrs[name] === known.attrs[name])
  );
}
