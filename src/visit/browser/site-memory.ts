import { withoutQuery } from '../../model/url-parts.ts';
import { shapeOf } from '../../model/work-key.ts';

/** Enough for any site; a site that makes up new addresses for ever gains nothing from more. */
const MOST_ENTRIES = 200;

/** What the pages of one origin have waited for in vain, so that only the first of them pays for it. */
export class SiteMemory {
  readonly #background = new Set<string>();
  readonly #stalled = new Set<string>();
  readonly #needed = new Set<string>();

  /** Keys of the page's own ledger of work. */
  get background(): string[] {
    return [...this.#background];
  }

  /** Third-party scripts and styles that hang, without their queries. They are not requested again. */
  get stalled(): string[] {
    return [...this.#stalled];
  }

  /** Two requests that differ only in the values of their queries stand for all of that shape. */
  learn(keys: string[]): void {
    for (const key of keys) {
      if (this.#background.size >= MOST_ENTRIES || this.#background.has(key)) continue;
      const shape = shapeOf(key);
      this.#background.add(this.background.some((known) => shapeOf(known) === shape) ? shape : key);
    }
  }

  /** Says whether the page should be loaded again without it. */
  noteStalled(url: string): boolean {
    const address = withoutQuery(url);
    if (this.#needed.has(address) || this.#stalled.size >= MOST_ENTRIES) return false;
    this.#stalled.add(address);
    return true;
  }

  isStalled(url: string): boolean {
    return this.#stalled.has(withoutQuery(url));
  }

  /** A page stayed blank without these, so they are waited for from now on. */
  need(urls: string[]): void {
    for (const address of urls.map(withoutQuery)) {
      this.#stalled.delete(address);
      this.#needed.add(address);
    }
  }
}
