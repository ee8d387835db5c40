import type { Classification } from '../../load/classify.ts';
import type { LoadResult } from '../../load/page-loader.ts';
import type { PageCache } from '../../load/shortcuts/page-cache.ts';
import type { CacheEntry, RecrawlSchedule } from '../../model/cache-entry.ts';
import { isTransient } from '../../model/fault.ts';
import type { LoadPath } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import { urlKey } from '../../url/normalize.ts';
import { isDue, type RecrawlContext, scheduleAfter } from './schedule.ts';

/** For `--revisit`: answers from the cache for the pages that are not due, and schedules the others. */
export class Revisits {
  /** Origins on which a seed has given a page. On any other all is due, so that an outage shows as one. */
  readonly #answering = new Set<string>();
  /** By key: the sitemaps' `lastmod`. */
  readonly #modifiedAt = new Map<string, number>();
  /** The scheduler asks again for as long as a page is queued. */
  readonly #due = new WeakSet<PageRecord>();
  readonly #cache: PageCache;
  readonly #context: RecrawlContext;

  constructor(cache: PageCache, context: RecrawlContext) {
    this.#cache = cache;
    this.#context = context;
  }

  noteModified(url: string, modifiedAt: number): void {
    const key = urlKey(url);
    this.#modifiedAt.set(key, Math.max(modifiedAt, this.#modifiedAt.get(key) ?? 0));
  }

  isDue(url: string): boolean {
    return this.#freshEntry(urlKey(url)) === undefined;
  }

  /** The page's last load, unless the page is due. */
  restore(page: PageRecord): LoadResult | undefined {
    // What a sitemap that is a seed lists is at depth 0 too, but was found there.
    const isSeed = page.depth === 0 && page.foundOn === undefined;
    if (isSeed || this.#due.has(page) || !this.#answers(page.key)) return undefined;
    const cached = this.#freshEntry(page.key);
    const result = cached && this.#cache.restore(cached, { url: page.url, path: 'not-due', durationMs: 0 });
    if (!result) this.#due.add(page);
    return result && { ...result, readAt: cached.schedule?.lookedAt };
  }

  /** A page that failed, is gone or lacked data gets no schedule, and so is due. */
  schedule({ key, depth }: PageRecord, found: Classification, path: LoadPath): RecrawlSchedule | undefined {
    const { outcome, links, text } = found;
    if (outcome.kind === 'failed' || outcome.kind === 'gone') return undefined;
    if (depth === 0 && (text || links.length > 0)) this.#answering.add(new URL(key).origin);
    if (text?.faults?.some(isTransient)) return undefined;
    const before = this.#cache.get(key);
    if (path === 'not-due') return before?.schedule;

    const hasChanged = before !== undefined && substanceOf(before) !== substanceOf(found);
    return { ...scheduleAfter(before?.schedule, hasChanged, this.#context), modifiedAt: this.#modifiedAt.get(key) };
  }

  #answers(url: string): boolean {
    return this.#answering.has(new URL(url).origin);
  }

  #freshEntry(key: string): CacheEntry | undefined {
    const cached = this.#answers(key) ? this.#cache.get(key) : undefined;
    const schedule = cached?.schedule;
    if (!schedule || isDue(schedule, this.#context)) return undefined;
    const modifiedAt = this.#modifiedAt.get(key);
    if (modifiedAt === undefined) return cached;
    // After a rollback the date is older than it was.
    return modifiedAt > schedule.lookedAt || modifiedAt !== (schedule.modifiedAt ?? modifiedAt) ? undefined : cached;
  }
}

/** Links count, since a list whose text stays the same may still lead to new pages. */
function substanceOf({ outcome, links, text, redirect }: Omit<Classification, 'url'>): string {
  return JSON.stringify([outcome.kind, text?.hash, redirect?.to, links.map(({ url }) => url).sort()]);
}
