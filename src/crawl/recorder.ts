import { blockHashesOf } from '../finalize/block-hashes.ts';
import type { Classification } from '../load/classify.ts';
import type { LoadResult } from '../load/page-loader.ts';
import type { PageCache } from '../load/shortcuts/page-cache.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Readings } from '../store/readings.ts';
import type { RunStore, VisitContent } from '../store/run-store.ts';
import { mapOrigin } from '../url/map-origin.ts';
import type { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { sanitizeUrl } from '../url/sanitize.ts';
import type { DiscoveredUrl, Frontier } from './frontier/frontier.ts';
import { PageLines } from './frontier/page-lines.ts';
import { Ranker } from './frontier/ranker.ts';
import type { Revisits } from './recrawl/revisits.ts';

const ACTION: Outcome = { kind: 'skipped', rule: 'action', reason: 'its link is marked as an action' };
/** Pages that are reused from the cache are saved together, at most this often. To lose one costs only its request. */
const REUSED_BATCH_MS = 250;

interface RecorderParts {
  job: Job;
  frontier: Frontier;
  naming: Naming;
  store: RunStore;
  readings: Readings;
  cache: PageCache;
  revisits?: Revisits;
}

/** Writes down what a visit found, and admits the URLs that it leads to. */
export class Recorder {
  readonly #ranker: Ranker;
  readonly #parts: RecorderParts;
  readonly #unsaved = new Map<string, VisitContent>();
  #savedAt = 0;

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
    for (const content of contents) this.#unsaved.set(content.key, content);
    const isReused = (arrived ?? asked).restoredFrom !== undefined;
    if (!isReused || performance.now() - this.#savedAt >= REUSED_BATCH_MS) this.save();
  }

  /** Saves the pages that have been recorded since the last time. */
  save(): void {
    this.#parts.frontier.save([...this.#unsaved.values()]);
    this.#unsaved.clear();
    this.#savedAt = performance.now();
  }

  /** Whether the page was reused from a row of the cache that has gone since, or that this release cannot use. */
  hasLostReading({ key, text }: PageRecord): boolean {
    const { store, cache } = this.#parts;
    const cacheId = store.cacheId(key);
    if (cacheId === undefined) return false;
    const entry = cache.get(key);
    return entry?.cacheId !== cacheId || entry.text?.hash !== text?.hash;
  }

  /** For a page that has been saved. */
  linesOf({ key, text }: PageRecord): PageLines | undefined {
    const { store, cache, readings } = this.#parts;
    const known = store.cacheId(key) === undefined ? undefined : cache.get(key)?.lineHashes;
    return text && new PageLines(key, () => readings.get(key), known);
  }

  /** Works out again, from the pages that an interrupted run has visited, what is known of those that wait. */
  resume(visited: PageRecord[]): void {
    const { frontier } = this.#parts;
    for (const page of visited) {
      const isVariant = frontier.patterns.weigh(page, this.linesOf(page));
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
    const { outcome, links, redirect, text, restoredFrom } = classification;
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
    const lines = text && new PageLines(page.key, () => readingOf(classification), restoredFrom?.lineHashes);
    const via = frontier.patterns.weigh(page, lines) ? 'variant' : undefined;
    const sparesActions = isSignedIn(job);
    for (const { url, isAction } of links.slice(0, LIMITS.linksPerPage)) {
      const refusal = isAction && sparesActions ? ACTION : undefined;
      follow(sanitizeUrl(url, job.sanitize), { depth: page.depth + 1, foundOn: page.key, refusal, via });
    }
    this.#ranker.visited(page, targets.values());
    const schedule = revisits?.schedule(page, classification, path);
    const content = { key: page.key, links: [...targets.keys()], schedule };
    if (restoredFrom && restoredFrom.revalidation === revalidation)
      return { ...content, cacheId: restoredFrom.cacheId };
    const { reading } = classification;
    const entry = cache.entryFor(classification, { revalidation, schedule, lineHashes: lines?.hashes });
    return { ...content, entry, reading, blockHashes: reading && blockHashesOf(reading) };
  }

  #storedLinks({ key }: PageRecord): PageRecord[] {
    const { origin } = new URL(key);
    const { store, frontier, naming } = this.#parts;
    const links = this.#unsaved.get(key)?.links ?? store.links(key);
    return links.flatMap((link) => frontier.pages.get(naming.crawledUrl(link, origin)) ?? []);
  }
}

function readingOf({ url, reading }: Classification): PageContent {
  if (!reading) throw new Error(`${url} was not read`);
  return reading;
}
