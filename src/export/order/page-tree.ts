import type { Menu } from './menus.ts';

export interface Entry {
  url: string;
  /** How deep it stands in the table of contents, from 0. */
  depth: number;
}

/** The pages of one site beneath its home page. The first menu to place a page decides where it stands. */
export class PageTree {
  readonly #home: string;
  readonly #parents = new Map<string, string>();
  readonly #children = new Map<string, string[]>();

  constructor(home: string) {
    this.#home = home;
  }

  /** A new page stands after the sibling that the menu names before it, or else before the one that it names next. */
  merge({ owner, items }: Menu): void {
    let previous = this.#home;
    for (const [index, { url, under }] of items.entries()) {
      if (url !== this.#home && !this.#parents.has(url)) {
        const parent = under ?? owner ?? this.#parents.get(previous) ?? this.#home;
        const siblings = this.#childrenOf(parent);
        const isSibling = (item: { url: string }): boolean => this.#parents.get(item.url) === parent;
        const before = items.slice(0, index).findLast(isSibling);
        const after = before ? undefined : items.slice(index).find(isSibling);
        const at = before ? siblings.indexOf(before.url) + 1 : after ? siblings.indexOf(after.url) : siblings.length;
        if (!this.#lineOf(parent).includes(url)) this.#insert(url, parent, at);
      }
      previous = url;
    }
  }

  /** Puts the page at the end, with the pages that list it, unless it has its place already. */
  append(url: string): void {
    const top = this.#lineOf(url).at(-1) ?? url;
    if (top !== this.#home) this.#insert(top, this.#home, this.#childrenOf(this.#home).length);
  }

  entries(): Entry[] {
    const beneath = (parent: string): Entry[] =>
      this.#childrenOf(parent).flatMap((url) => {
        const below = beneath(url);
        // A page that lists nearly the whole site is not a part of it, to indent the rest beneath.
        const indent = below.length > this.#parents.size * 0.8 ? 0 : 1;
        return [{ url, depth: 0 }, ...below.map((entry) => ({ ...entry, depth: entry.depth + indent }))];
      });
    return [{ url: this.#home, depth: 0 }, ...beneath(this.#home)];
  }

  /** The page, its parent and so on upwards. */
  #lineOf(url: string): string[] {
    const parent = this.#parents.get(url);
    return parent === undefined ? [url] : [url, ...this.#lineOf(parent)];
  }

  #childrenOf(parent: string): string[] {
    const children = this.#children.get(parent) ?? [];
    this.#children.set(parent, children);
    return children;
  }

  #insert(url: string, parent: string, at: number): void {
    this.#childrenOf(parent).splice(at, 0, url);
    this.#parents.set(url, parent);
  }
}
