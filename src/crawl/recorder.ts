import type { Classification } from '../load/classify.ts';
import type { LoadResult } from '../load/page-loader.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import type { LoadPath, Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { RunStore, VisitContent } from '../store/run-store.ts';
import { mapOrigin } from '../url/map-origin.ts';
import type { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { sanitizeUrl } from '../url/sanitize.ts';
import type { Frontier } from './frontier/frontier.ts';
import { Ranker } from './frontier/ranker.ts';
import type { Revisits } from './recrawl/revisits.ts';

const ACTION: Outcome = { kind: 'skipped', rule: 'action', reason: 'its link is marked as an action' };

/** Writes down what a visit found, and admits the URLs that it leads to. */
export class Recorder {
  readonly ranker: Ranker;
  readonly #job: Job;
  readonly #frontier: Frontier;
  readonly #naming: Naming;
  readonly #store: RunStore;
  readonly #revisits: Revisits | undefined;

  constructor(job: Job, frontier: Frontier, naming: Naming, store: RunStore, revisits?: Revisits) {
    this.#job = job;
    this.#frontier = frontier;
    this.#naming = naming;
    this.#store = store;
    this.#revisits = revisits;
    this.ranker = new Ranker(job, frontier, (page) => this.#storedLinks(page));
  }

  /** Whether a page had more links than the limit, also before the run was resumed. */
  get droppedLinks(): boolean {
    return this.#store.fact('dropped_links') !== undefined;
  }

  record(page: PageRecord, { visit: { path }, classifications: [asked, arrived], cached, readAt }: LoadResult): void {
    const contents: VisitContent[] = [{ ...this.#settle(page, asked, path, readAt), cached }];
    // The page that a redirect led to has been read, and needs no visit of its own.
    const destination = arrived && this.#frontier.pages.get(urlKey(arrived.url));
    if (arrived && destination && this.#frontier.take(destination))
      contents.push(this.#settle(destination, arrived, path, readAt));
    this.#frontier.save(contents);
  }

  #settle(page: PageRecord, classification: Classification, path: LoadPath, readAt: number | undefined): VisitContent {
    const { outcome, links, redirect, reading, text } = classification;
    const targets = new Map<string, PageRecord>();
    const follow = (url: string, depth: number, foundOn: string | undefined, refusal?: Outcome): string => {
      const mapped = mapOrigin(url, this.#job.mapOrigins);
      const known = this.#frontier.admit({ url: mapped, depth, foundOn, refusal });
      if (known) targets.set(this.#naming.publicKey(known.key), known);
      return known?.key ?? mapped;
    };

    const to = redirect && urlKey(follow(redirect.to, page.depth, page.foundOn));
    this.#frontier.settle(page, {
      outcome,
      path,
      readAt,
      text,
      redirect: redirect && to ? { ...redirect, to } : undefined,
    });

    if (links.length > LIMITS.linksPerPage) this.#store.setFact('dropped_links', page.key);
    const sparesActions = isSignedIn(this.#job);
    for (const { url, isAction } of links.slice(0, LIMITS.linksPerPage)) {
      follow(
        sanitizeUrl(url, this.#job.sanitize),
        page.depth + 1,
        page.key,
        isAction && sparesActions ? ACTION : undefined,
      );
    }
    this.ranker.visited(page, targets.values());
    return {
      key: page.key,
      links: [...targets.keys()],
      reading,
      history: this.#revisits?.record(page, classification, path),
    };
  }

  #storedLinks({ key }: PageRecord): PageRecord[] {
    const { origin } = new URL(key);
    return this.#store
      .links(key)
      .flatMap((link) => this.#frontier.pages.get(this.#naming.crawledUrl(link, origin)) ?? []);
  }
}
