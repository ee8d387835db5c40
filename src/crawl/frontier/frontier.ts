import { createUrlGate } from '../../gates/admit.ts';
import type { Job } from '../../model/job.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Refusal } from '../../model/url-rules.ts';
import type { RunStore, VisitContent } from '../../store/run-store.ts';
import { documentUrl, urlKey } from '../../url/normalize.ts';
import { capName } from '../caps.ts';
import type { CrawlScope } from '../hosts/crawl-scope.ts';
import type { Host } from '../hosts/host.ts';
import { RankedQueue } from './ranked-queue.ts';
import { isOfClosedPattern, UrlPatterns, type Via } from './url-patterns.ts';

/** More than any depth or turn, so that one of them only breaks the ties of the other. */
const RANK_STEP = 2 ** 24;

export interface DiscoveredUrl {
  url: string;
  depth: number;
  foundOn?: string;
  /** Refuses it whatever the gates say. */
  refusal?: Outcome;
  via?: Via;
}

/** Every URL that a run has met, and which of them wait for a visit. Changes reach the store with `save`. */
export class Frontier {
  readonly pages: Map<string, PageRecord> = new Map();
  readonly patterns: UrlPatterns;
  readonly #queues = new Map<string, RankedQueue>();
  readonly #unsaved = new Set<PageRecord>();
  readonly #store: RunStore;
  readonly #scope: CrawlScope;
  readonly #job: Job;
  #admitted = 0;

  constructor(store: RunStore, scope: CrawlScope, job: Job) {
    this.#store = store;
    this.#scope = scope;
    this.#job = job;
    this.patterns = new UrlPatterns(job, this);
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

  /** Reads what an interrupted run has left, before this one writes over it. A page that `isLost` counts as not visited. */
  saved(isLost: (page: PageRecord) => boolean): PageRecord[] {
    const pages = [...this.#store.records()];
    this.#unsettle(pages.filter(isLost));
    return pages;
  }

  /** Takes over the pages of an interrupted run, and gives those that need no visit. What failed or was refused is tried again. */
  restore(saved: PageRecord[]): PageRecord[] {
    const settled: PageRecord[] = [];
    for (const page of saved) {
      const { outcome, path } = page;
      const isAction = outcome?.kind === 'skipped' && outcome.rule === 'action';
      // Which links came from more than a variant shows once the visited pages are weighed again.
      const via = page.depth > 0 && this.pages.has(page.foundOn ?? '') ? 'variant' : undefined;
      const known = this.admit({ ...page, via, refusal: isAction ? outcome : undefined });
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

    const outcome = discovered.refusal ?? this.#refuse(discovered);
    if (known && outcome) return known;
    const page: PageRecord = { key, url, depth, foundOn, outcome };
    this.pages.set(key, page);
    this.#unsaved.add(page);
    if (outcome) return page;
    this.#admitted += 1;
    this.patterns.meet(page, found.via);
    this.#queueOf(page).add(page);
    return page;
  }

  /** Records a seed that cannot even be asked for. */
  reject(url: string, outcome: Outcome): void {
    this.pages.set(urlKey(url), { key: urlKey(url), url, depth: 0, outcome });
  }

  /** The page to visit next. Those before it whose patterns have stopped adding anything are closed on the way. */
  peek(host: Host): PageRecord | undefined {
    const queue = this.#queues.get(host.origin);
    for (let page = queue?.peek(); page; page = queue?.peek()) {
      if (!this.patterns.close(page)) return page;
      queue?.delete(page);
    }
    return undefined;
  }

  /** Takes note of one more link to a known page. */
  noteLink(page: PageRecord, via: Via | undefined): void {
    if (wasRefused(page)) return;
    const wasDoubted = this.patterns.isDoubted(page);
    this.patterns.meet(page, via);
    if (wasDoubted) this.rerank(page);
  }

  /** Takes a page out of its queue. Says whether it was still waiting there. */
  take(page: PageRecord): boolean {
    return this.#queueOf(page).delete(page);
  }

  putBack(page: PageRecord): void {
    this.#queueOf(page).add(page);
  }

  rerank(page: PageRecord): void {
    this.#queueOf(page).rerank(page);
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
    this.#unsettle(pages);
    for (const page of pages) this.putBack(page);
  }

  settle(page: PageRecord, settled: Pick<PageRecord, 'outcome' | 'path' | 'readAt' | 'redirect' | 'text'>): void {
    this.#unsaved.add(Object.assign(page, settled));
  }

  save(contents: VisitContent[] = []): void {
    this.#store.save(this.#unsaved, contents);
    this.#unsaved.clear();
  }

  #unsettle(pages: PageRecord[]): void {
    for (const page of pages)
      Object.assign(page, { outcome: undefined, path: undefined, redirect: undefined, text: undefined });
    this.#store.unsettle(pages);
  }

  #gate(url: string): Refusal | undefined {
    return createUrlGate(this.#scope.rules)(url);
  }

  #refuse({ url, depth }: DiscoveredUrl): Outcome | undefined {
    const refusal = this.#gate(url);
    if (refusal) return { kind: 'skipped', ...refusal };
    if (depth > (this.#job.maxDepth ?? depth)) {
      return { kind: 'skipped', rule: 'max-depth', reason: `deeper than ${capName(this.#job, 'maxDepth')}` };
    }
    return undefined;
  }

  #meetAgain(page: PageRecord, { url, depth, foundOn, via }: DiscoveredUrl): PageRecord {
    this.noteLink(page, via);
    if (depth < page.depth && this.take(page)) {
      Object.assign(page, { depth, foundOn });
      this.putBack(page);
      this.#unsaved.add(page);
    } else if (depth < page.depth && page.path === undefined && isOfClosedPattern(page)) {
      this.#unsaved.add(Object.assign(page, { depth, foundOn }));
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

  #queueOf({ key }: PageRecord): RankedQueue {
    const origin = this.#scope.hostOf(key)?.origin ?? '';
    const queue = this.#queues.get(origin) ?? new RankedQueue((page) => this.#rankOf(page));
    this.#queues.set(origin, queue);
    return queue;
  }

  #rankOf(page: PageRecord): number {
    const { ranker, maxDepth } = this.#job;
    if (ranker !== 'breadth') return ranker === 'depth' ? page.depth : (page.importance ?? 0);
    const turn = this.patterns.turnOf(page);
    // Under a depth limit each level ends before the next begins.
    return -(maxDepth === undefined ? turn * RANK_STEP + page.depth : page.depth * RANK_STEP + turn);
  }
}

/** A refused URL may pass at less depth or in another spelling: robots.txt can bar `/a?utm_source=x` and allow `/a`. */
function mayPassNow(known: PageRecord, { url, depth }: DiscoveredUrl): boolean {
  return wasRefused(known) && (url !== known.url || depth < known.depth);
}

function wasRefused(page: PageRecord): boolean {
  return page.outcome !== undefined && page.path === undefined && !isOfClosedPattern(page);
}
