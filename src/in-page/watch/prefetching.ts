import { functionSource, getComputedStyle } from '../natives.ts';

/** A feed watches one link, its "next page". Code that watches more than this at once prefetches them. */
const MAX_LINKS = 4;

/**
 * Routers watch every link, to fetch its page once it comes into view. That costs more than the page itself, and asks
 * for pages that have not passed the gates. This tells their IntersectionObservers from those that load content.
 */
export class Prefetching {
  /** The links that each piece of code watches. Some make an observer for each link, so they go by the callback's text. */
  readonly #bySource = new Map<string, Set<Element>>();
  readonly #byObserver = new WeakMap<IntersectionObserver, Set<Element>>();

  addObserver(observer: IntersectionObserver, callback: IntersectionObserverCallback): void {
    const source = functionSource(callback);
    const links = this.#bySource.get(source) ?? new Set();
    this.#bySource.set(source, links);
    this.#byObserver.set(observer, links);
  }

  /** Whether the observer is about to watch this element only to prefetch it. */
  isMeant(observer: IntersectionObserver, target: Element, isWatched: (link: Element) => boolean): boolean {
    const links = this.#byObserver.get(observer);
    if (!links || !isFinishedLink(target)) return false;
    if (links.size > MAX_LINKS) return true;
    for (const link of links) if (!link.isConnected || !isWatched(link)) links.delete(link);
    return links.add(target).size > MAX_LINKS;
  }
}

/** A link with nothing left to load: it is visible, has its text, and has no empty box that more could go into. */
function isFinishedLink(element: Element): boolean {
  const isLink = element instanceof HTMLAnchorElement && element.textContent.trim() !== '';
  return (
    isLink && !element.querySelector(':empty:not(img, br, svg *)') && getComputedStyle(element).visibility !== 'hidden'
  );
}
