import { createUrlGate } from '../../gates/admit.ts';
import { QueryVariants } from '../../gates/trap.ts';
import type { Bounds } from '../../model/job.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Refusal } from '../../model/url-rules.ts';
import type { RunStore, VisitContent } from '../../store/run-store.ts';
import { documentUrl, urlKey } from '../../url/normalize.ts';
import { capName } from '../caps.ts';
import type { CrawlScope } from '../hosts/crawl-scope.ts';
import type { Host } from '../hosts/host.ts';
import { LevelQueue, type Queue } from './queue.ts';
import { RankedQueue } from './ranked-queue.ts';

export interface DiscoveredUrl {
  url: string;
  depth: number;
  foundOn?: string;
  /** Refuses it whatever the gates say. */
  refusal?: Outcome;
}

/** Every URL that a run has met, and which of them wait for a visit. Changes reach the store with `save`. */
export class Frontier {
  readonly pages: Map<string, PageRecord> = new Map();
  readonly #queues = new Map<string, Queue>();
  readonly #unsaved = new Set<PageRecord>();
  readonly #variants = new QueryVariants();
  readonly #store: RunStore;
  readonly #scope: CrawlScope;
  readonly #bounds: Bounds;
  #admitted = 0;

  constructor(store: RunStore, scope: CrawlScope, bounds: Bounds) {
    this.#store = store;
    this.#scope = scope;
    this.#bounds = bounds;
  }

  /** How many URLs have passed the gates so far. */
  get admitted(): number {
    return this.#admitted;
  }

  get queued(): number {
    return [...this.#queues.values()].reduce((size, queue) => size + queue.size, 0);
  }

  queuedByOrigin(): Map<string, number> {
    return new Map(Array.from(this.#queues, ([origin, { size }]) => [origin, size]));
  }

  /** Reads what an interrupted run has left, before this one writes over it. */
  saved(): PageRecord[] {
    return [...this.#store.records()];
  }

  /** Takes over the pages of an interrupted run, and gives those that need no visit. What failed or was refused is tried again. */
  restore(saved: PageRecord[]): PageRecord[] {
    const settled: PageRecord[] = [];
    for (const page of saved) {
      const { outcome, path } = page;
      const isAction = outcome?.kind === 'skipped' && outcome.rule === 'action';
      const known = this.admit({ ...page, refusal: isAction ? outcome : undefined });
      const wasVisited = path !== undefined && outcome?.kind !== 'failed';
      if (!known || !wasVisited || this.#gate(page.url) || !this.take(known)) continue;
      this.settle(known, page);
      settled.push(known);
    }
    this.save();
    return settled;
  }

  /** Passes a URL through dedupe and the gates in one step. One on an origin that is not crawled leaves no record. */
  admit(found: DiscoveredUrl): PageRecord | undefined {
    const { secrets } = this.#scope;
    const discovered = {
      ...found,
      url: secrets.maskUrl(found.url),
      foundOn: found.foundOn && secrets.maskUrl(found.foundOn),
    };
    const { url, depth, foundOn } = discovered;
    if (!this.#scope.hostOf(url)) return undefined;
    const key = this.pages.has(url) ? url : urlKey(url);
    const known = this.pages.get(key);
    if (known && !mayPassNow(known, discovered)) return this.#meetAgain(known, discovered);

    const outcome = discovered.refusal ?? this.#refuse(discovered, key);
    if (known && outcome) return known;
    const page: PageRecord = { key, url, depth, foundOn, outcome };
    this.pages.set(key, page);
    this.#unsaved.add(page);
    if (outcome) return page;
    this.#admitted += 1;
    this.#queueOf(page).add(page);
    return page;
  }

  /** Records a seed that cannot even be asked for. */
  reject(url: string, outcome: Outcome): void {
    this.pages.set(urlKey(url), { key: urlKey(url), url, depth: 0, outcome });
  }

  peek(host: Host): PageRecord | undefined {
    return this.#queues.get(host.origin)?.peek();
  }

  /** Takes a page out of its queue. Says whether it was still waiting there. */
  take(page: PageRecord): boolean {
    return this.#queueOf(page).delete(page);
  }

  putBack(page: PageRecord): void {
    this.#queueOf(page).add(page);
  }

  rerank(page: PageRecord): void {
    this.#queueOf(page).rerank?.(page);
  }

  /** Takes note of a shorter way to a page, visited or not. One that only its depth kept out may pass now. */
  moveUp(page: PageRecord, depth: number, foundOn: string): void {
    if (page.outcome?.kind === 'skipped' && page.outcome.rule === 'max-depth') {
      this.admit({ url: page.url, depth, foundOn });
      return;
    }
    const wasWaiting = this.take(page);
    this.#unsaved.add(Object.assign(page, { depth, foundOn }));
    if (wasWaiting) this.putBack(page);
  }

  /** Queues pages again whose readings have turned out not to be trustworthy. */
  reopen(pages: PageRecord[]): void {
    for (const page of pages)
      this.putBack(Object.assign(page, { outcome: undefined, path: undefined, redirect: undefined, text: undefined }));
    this.#store.unsettle(pages);
  }

  settle(page: PageRecord, settled: Pick<PageRecord, 'outcome' | 'path' | 'readAt' | 'redirect' | 'text'>): void {
    this.#unsaved.add(Object.assign(page, settled));
  }

  save(contents: VisitContent[] = []): void {
    this.#store.save(this.#unsaved, contents);
    this.#unsaved.clear();
  }

  #gate(url: string): Refusal | undefined {
    return createUrlGate(this.#scope.rules)(url);
  }

  #refuse({ url, depth }: DiscoveredUrl, key: string): Outcome | undefined {
    const refusal = this.#gate(url);
    if (refusal) return { kind: 'skipped', ...refusal };
    if (depth > (this.#bounds.maxDepth ?? depth)) {
      return { kind: 'skipped', rule: 'max-depth', reason: `deeper than ${capName(this.#bounds, 'maxDepth')}` };
    }
    const trap = this.#variants.admit(key);
    return trap && { kind: 'skipped', ...trap };
  }

  #meetAgain(page: PageRecord, { url, depth, foundOn }: DiscoveredUrl): PageRecord {
    if (depth < page.depth && this.take(page)) {
      Object.assign(page, { depth, foundOn });
      this.putBack(page);
      this.#unsaved.add(page);
    }
    // A page is a better answer to "what links here" than a sitemap is.
    if (foundOn && page.foundOn && !this.pages.has(page.foundOn) && this.pages.has(foundOn)) {
      this.#unsaved.add(Object.assign(page, { foundOn }));
    }
    // The document's URL must not depend on which spelling was met first.
    if (url !== page.url && documentUrl(url) < documentUrl(page.url) && !this.#gate(url)) {
      this.#unsaved.add(Object.assign(page, { url }));
    }
    return page;
  }

  #queueOf({ key }: PageRecord): Queue {
    const origin = this.#scope.hostOf(key)?.origin ?? '';
    const queue = this.#queues.get(origin) ?? createQueue(this.#bounds.ranker);
    this.#queues.set(origin, queue);
    return queue;
  }
}

function createQueue(ranker: Bounds['ranker']): Queue {
  if (ranker === 'breadth') return new LevelQueue();
  return new RankedQueue(ranker === 'depth' ? (page) => page.depth : (page) => page.importance ?? 0);
}

/** A refused URL may pass at less depth or in another spelling: robots.txt can bar `/a?utm_source=x` and allow `/a`. */
function mayPassNow(known: PageRecord, { url, depth }: DiscoveredUrl): boolean {
  const wasRefused = known.outcome !== undefined && known.path === undefined;
  return wasRefused && (url !== known.url || depth < known.depth);
}
