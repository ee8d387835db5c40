import type { Classification } from '../load/classify.ts';
import type { LoadResult } from '../load/page-loader.ts';
import type { PageCache } from '../load/shortcuts/page-cache.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { RunStore, VisitContent } from '../store/run-store.ts';
import { mapOrigin } from '../url/map-origin.ts';
import type { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { sanitizeUrl } from '../url/sanitize.ts';
import type { DiscoveredUrl, Frontier } from './frontier/frontier.ts';
import { Ranker } from './frontier/ranker.ts';
import type { Revisits } from './recrawl/revisits.ts';

const ACTION: Outcome = { kind: 'skipped', rule: 'action', reason: 'its link is marked as an action' };

interface RecorderParts {
  job: Job;
  frontier: Frontier;
  naming: Naming;
  store: RunStore;
  cache: PageCache;
  revisits?: Revisits;
}

/** Writes down what a visit found, and admits the URLs that it leads to. */
export class Recorder {
  readonly #ranker: Ranker;
  readonly #parts: RecorderParts;

  constructor(parts: RecorderParts) {
    this.#parts = parts;
    this.#ranker = new Ranker(parts.job, parts.frontier, (page) => this.#storedLinks(page));
  }

  /** Whether a page had more links than the limit, also before the run was resumed. */
  get droppedLinks(): boolean {
    return this.#parts.store.fact('dropped_links') !== undefined;
  }

  record(page: PageRecord, result: LoadResult): void {
    const { frontier } = this.#parts;
    const [asked, arrived] = result.classifications;
    const contents = [this.#settle(page, asked, result)];
    // The page that a redirect led to has been read, and needs no visit of its own.
    const destination = arrived && frontier.pages.get(urlKey(arrived.url));
    if (arrived && destination && frontier.take(destination)) contents.push(this.#settle(destination, arrived, result));
    frontier.save(contents);
  }

  /** Works out again, from the pages that an interrupted run has visited, what is known of those that wait. */
  resume(visited: PageRecord[]): void {
    const { frontier, store } = this.#parts;
    for (const page of visited) {
      const isVariant = frontier.patterns.weigh(page, page.text && store.reading(page.key));
      const targets = this.#storedLinks(page);
      if (!isVariant) for (const target of targets) frontier.noteLink(target, page.redirect && page);
      this.#ranker.visited(page, targets);
    }
    frontier.save();
  }

  #settle(
    page: PageRecord,
    classification: Classification,
    { visit: { path }, readAt, revalidation }: LoadResult,
  ): VisitContent {
    const { job, frontier, naming, store, cache, revisits } = this.#parts;
    const { outcome, links, redirect, reading, text } = classification;
    const targets = new Map<string, PageRecord>();
    const follow = (url: string, how: Omit<DiscoveredUrl, 'url'>): string => {
      const mapped = mapOrigin(url, job.mapOrigins);
      const known = frontier.admit({ url: mapped, ...how });
      if (known) targets.set(naming.publicKey(known.key), known);
      return known?.key ?? mapped;
    };

    const to = redirect && urlKey(follow(redirect.to, { depth: page.depth, foundOn: page.foundOn, via: page }));
    frontier.settle(page, {
      outcome,
      path,
      readAt,
      text,
      redirect: redirect && to ? { ...redirect, to } : undefined,
    });

    if (links.length > LIMITS.linksPerPage) store.setFact('dropped_links', page.key);
    const via = frontier.patterns.weigh(page, reading) ? 'variant' : undefined;
    const sparesActions = isSignedIn(job);
    for (const { url, isAction } of links.slice(0, LIMITS.linksPerPage)) {
      const refusal = isAction && sparesActions ? ACTION : undefined;
      follow(sanitizeUrl(url, job.sanitize), { depth: page.depth + 1, foundOn: page.key, refusal, via });
    }
    this.#ranker.visited(page, targets.values());
    return {
      key: page.key,
      links: [...targets.keys()],
      reading,
      cached: cache.entryFor(classification, {
        revalidation,
        schedule: revisits?.schedule(page, classification, path),
      }),
    };
  }

  #storedLinks({ key }: PageRecord): PageRecord[] {
    const { origin } = new URL(key);
    return this.#parts.store
      .links(key)
      .flatMap((link) => this.#parts.frontier.pages.get(this.#parts.naming.crawledUrl(link, origin)) ?? []);
  }
}
