import type { Classification } from '../../load/classify.ts';
import type { LoadResult } from '../../load/page-loader.ts';
import type { PageCache } from '../../load/shortcuts/page-cache.ts';
import { isTransient } from '../../model/fault.ts';
import type { History } from '../../model/history.ts';
import type { Job } from '../../model/job.ts';
import type { LoadPath } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Visit } from '../../model/visit.ts';
import { sha256 } from '../../runtime/sha256.ts';
import type { SitePages } from '../../store/site-pages.ts';
import type { Naming } from '../../url/naming.ts';
import { urlKey } from '../../url/normalize.ts';
import { isDue, type RecrawlContext, scheduleAfter } from './schedule.ts';

export interface RevisitParts {
  job: Job;
  pages: SitePages;
  naming: Naming;
  cache: PageCache;
}

/** Knows which pages are not due, stands in for their visits, and keeps the history of the others. */
export class Revisits {
  /** Origins on which a seed has given a page. On any other all is due, so that an outage shows as one. */
  readonly #answering = new Set<string>();
  /** By key: the sitemaps' `lastmod`. */
  readonly #modifiedAt = new Map<string, number>();
  /** The scheduler asks again for as long as a page waits for its turn. */
  readonly #due = new WeakSet<PageRecord>();
  readonly #fingerprint: string;
  readonly #context: RecrawlContext;
  readonly #parts: RevisitParts;

  constructor(parts: RevisitParts, context: RecrawlContext) {
    const { job, cache } = parts;
    this.#parts = parts;
    this.#context = context;
    // Memos are not made behind a login, so their fingerprint does not say who was signed in.
    this.#fingerprint = sha256(JSON.stringify([cache.fingerprint, job.session, job.login]));
  }

  noteModified(url: string, modifiedAt: number): void {
    const key = urlKey(url);
    this.#modifiedAt.set(key, Math.max(modifiedAt, this.#modifiedAt.get(key) ?? 0));
  }

  isDue(url: string): boolean {
    return !this.#answers(url) || this.#standing(urlKey(url)) === undefined;
  }

  /** The page's last visit, unless the page is due. */
  restore(page: PageRecord): LoadResult | undefined {
    // What a sitemap that is a seed lists is at depth 0 too, but was found there.
    const isSeed = page.depth === 0 && page.foundOn === undefined;
    if (isSeed || this.#due.has(page) || !this.#answers(page.key)) return undefined;
    const { key, url } = page;
    const history = this.#standing(key);
    const reading = history?.text && this.#parts.pages.reading(...this.#nameOf(key));
    if (!history || (history.text && !reading)) {
      this.#due.add(page);
      return undefined;
    }
    const { outcome, links, text, redirect } = history;
    const visit: Visit = { url, hops: [], durationMs: 0, path: 'not-due', kind: 'answered', status: 304, headers: {} };
    const classification = { url, outcome, links, text, redirect, reading };
    const cached = this.#parts.cache.get(url);
    return { visit, extraction: undefined, classifications: [classification], cached, readAt: history.lookedAt };
  }

  /** The page's history after this judgement. One that failed, is gone or lacked data has none, and so is due. */
  record(
    { key, depth }: PageRecord,
    { outcome, links, text, redirect }: Classification,
    path: LoadPath,
  ): History | undefined {
    if (outcome.kind === 'failed' || outcome.kind === 'gone') return undefined;
    if (depth === 0 && (text || links.length > 0)) this.#answering.add(new URL(key).origin);
    if (text?.faults?.some(isTransient)) return undefined;
    const before = this.#historyOf(key);
    if (path === 'not-due') return before;

    const found = { outcome, links, text, redirect };
    const hasChanged = before !== undefined && substanceOf(before) !== substanceOf(found);
    const schedule = scheduleAfter(before, hasChanged, this.#context);
    return { fingerprint: this.#fingerprint, modifiedAt: this.#modifiedAt.get(key), ...schedule, ...found };
  }

  #answers(url: string): boolean {
    return this.#answering.has(new URL(url).origin);
  }

  #standing(key: string): History | undefined {
    const history = this.#historyOf(key);
    if (!history || isDue(history, this.#context)) return undefined;
    const modifiedAt = this.#modifiedAt.get(key);
    if (modifiedAt === undefined) return history;
    // After a rollback the date is older than it was.
    return modifiedAt > history.lookedAt || modifiedAt !== (history.modifiedAt ?? modifiedAt) ? undefined : history;
  }

  #historyOf(key: string): History | undefined {
    const history = this.#parts.pages.historyOf(...this.#nameOf(key));
    return history?.fingerprint === this.#fingerprint ? history : undefined;
  }

  #nameOf(key: string): [site: string, key: string] {
    const { naming } = this.#parts;
    return [naming.siteOf(key), naming.publicKey(key)];
  }
}

/** Links count, since a list whose text stays the same may still lead to new pages. */
function substanceOf({ outcome, links, text, redirect }: Omit<Classification, 'url'>): string {
  return JSON.stringify([outcome.kind, text?.hash, redirect?.to, links.map(({ url }) => url).sort()]);
}
