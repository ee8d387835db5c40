import { withoutQuery } from '../../model/url-parts.ts';
import { shapeOf } from '../../model/work-key.ts';

/** Enough for any site; a site that makes up new addresses for ever gains nothing from more. */
const MAX_ENTRIES = 200;
/** These stay with the host, so they cost a page nothing. */
const MAX_USEFUL = 5000;

/** What the pages of one origin have waited for in vain, so that only the first of them pays for it. */
export class IgnoredRequests {
  readonly #background = new Set<string>();
  /** The shapes of requests that have given text. However slow, they are never taken for background. */
  readonly #useful = new Set<string>();
  readonly #hung = new Set<string>();
  readonly #needed = new Set<string>();

  /** Keys of the page's own ledger of work. */
  get background(): string[] {
    return [...this.#background];
  }

  /** Third-party scripts and styles that hang, without their queries. They are not requested again. */
  get hung(): string[] {
    return [...this.#hung];
  }

  /** Two requests that differ only in the values of their queries stand for all of that shape. */
  addBackground(keys: string[]): void {
    for (const key of keys) {
      if (this.#background.size >= MAX_ENTRIES || this.#background.has(key)) continue;
      const shape = shapeOf(key);
      if (this.#useful.has(shape)) continue;
      this.#background.add(this.background.some((known) => shapeOf(known) === shape) ? shape : key);
    }
  }

  /** These requests gave text, so pages wait for all of their shapes again. */
  markUseful(keys: string[]): void {
    const shapes = new Set(keys.map(shapeOf));
    for (const known of this.#background) if (shapes.has(shapeOf(known))) this.#background.delete(known);
    for (const shape of shapes) if (this.#useful.size < MAX_USEFUL) this.#useful.add(shape);
  }

  /** Says whether the page should be loaded again without it. */
  addHung(url: string): boolean {
    const address = withoutQuery(url);
    if (this.#needed.has(address) || this.#hung.size >= MAX_ENTRIES) return false;
    this.#hung.add(address);
    return true;
  }

  isHung(url: string): boolean {
    return this.#hung.has(withoutQuery(url));
  }

  /** A page stayed blank without these, so they are waited for from now on. */
  markNeeded(urls: string[]): void {
    for (const address of urls.map(withoutQuery)) {
      this.#hung.delete(address);
      this.#needed.add(address);
    }
  }
}
