import type { Bounds } from '../../model/job.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Frontier } from './frontier.ts';

/** As in PageRank: the part of a page's importance that its links pass on. */
const DAMPING = 0.85;

/** Keeps each page's depth and importance up to date. Breadth first needs it only for a page that was closed for a while. */
export class Ranker {
  readonly #bounds: Bounds;
  readonly #frontier: Frontier;
  readonly #storedLinks: (page: PageRecord) => PageRecord[];

  constructor(bounds: Bounds, frontier: Frontier, storedLinks: (page: PageRecord) => PageRecord[]) {
    this.#bounds = bounds;
    this.#frontier = frontier;
    this.#storedLinks = storedLinks;
  }

  /** `targets` are the distinct pages that a visit of `page` led to. */
  visited(page: PageRecord, targets: Iterable<PageRecord>): void {
    const { ranker, maxDepth } = this.#bounds;
    if (ranker !== 'page_rank' && maxDepth === undefined) return;
    const others = [...targets].filter((target) => target !== page);
    if (maxDepth !== undefined) this.#shortenWays(page, others);
    if (ranker !== 'page_rank') return;

    // One step of PageRank for each link, when it is found: no pass over the whole graph is ever needed.
    const share = (1 - DAMPING + DAMPING * (page.importance ?? 1)) / others.length;
    for (const target of others) {
      if (target.outcome !== undefined) continue;
      target.importance = (target.importance ?? 0) + share;
      this.#frontier.rerank(target);
    }
  }

  /** A page may be visited before its shortest way is found. All behind it then moves up, maybe within `maxDepth`. */
  #shortenWays(start: PageRecord, targets: PageRecord[]): void {
    const moved = new Set([start]);
    for (const page of moved) {
      moved.delete(page);
      for (const target of page === start ? targets : this.#storedLinks(page)) {
        const depth = page.redirect?.to === target.key ? page.depth : page.depth + 1;
        if (depth >= target.depth) continue;
        this.#frontier.moveUp(target, depth, page.key);
        if (target.path !== undefined) moved.add(target);
      }
    }
  }
}
