import { withoutQuery } from '../../model/url-parts.ts';
import { shapeOf } from '../../model/work-key.ts';

/** Bounds the background and the hung requests, for a site that generates new URLs without end. */
const MAX_ENTRIES = 200;
/** Higher, since useful shapes are not sent to the page. */
const MAX_USEFUL = 5000;

/** The requests that ran into their idle timeout on one origin, so that its later pages do not wait for them. */
export class IgnoredRequests {
  readonly #background = new Set<string>();
  /** The shapes of requests that have given text. However slow, they are never taken for background. */
  readonly #useful = new Set<string>();
  readonly #hung = new Set<string>();
  readonly #needed = new Set<string>();

  /** The keys of pending work that the in-page tracker is not to wait for. */
  get background(): string[] {
    return [...this.#background];
  }

  /** Third-party scripts and styles that hang, without their queries. They are not requested again. */
  get hung(): string[] {
    return [...this.#hung];
  }

  /** A second request that differs only in its query values adds their shape, which matches any values. */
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

  /** Returns whether the page should be reloaded without this URL. */
  addHung(url: string): boolean {
    const address = withoutQuery(url);
    if (this.#needed.has(address) || this.#hung.size >= MAX_ENTRIES) return false;
    this.#hung.add(address);
    return true;
  }

  isHung(url: string): boolean {
    return this.#hung.has(withoutQuery(url));
  }

  /** A page stayed blank without these hung URLs, so they are waited for from now on. */
  markNeeded(urls: string[]): void {
    for (const address of urls.map(withoutQuery)) {
      this.#hung.delete(address);
      this.#needed.add(address);
    }
  }
}
