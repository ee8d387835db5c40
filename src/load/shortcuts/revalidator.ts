import type { Host } from '../../crawl/hosts/host.ts';
import type { CacheEntry, Revalidation } from '../../model/cache-entry.ts';
import type { Visit } from '../../model/visit.ts';
import { isPermanent } from '../classify.ts';
import type { LoadResult } from '../page-loader.ts';
import type { Assets } from './assets.ts';
import { isRedirectedByServer, isSameDocument, type PageCache, stateHashOf } from './page-cache.ts';

export type Revalidatable = CacheEntry & { revalidation: Revalidation };

/** Brings a page back from the cache if the server says that nothing it was made from has changed. */
export class Revalidator {
  readonly #cache: PageCache;
  readonly #assetsOf: (host: Host) => Assets;

  constructor(cache: PageCache, assetsOf: (host: Host) => Assets) {
    this.#cache = cache;
    this.#assetsOf = assetsOf;
  }

  /** The page's entry in the cache, if a conditional request could bring it back. */
  entryOf(url: string): Revalidatable | undefined {
    const cached = this.#cache.get(url);
    const revalidation = cached?.revalidation;
    return cached && revalidation && Date.now() < revalidation.expiresAt ? { ...cached, revalidation } : undefined;
  }

  /** The cached page, if its document and all that it depended on are unchanged. */
  async revalidate(
    cached: Revalidatable,
    answer: Visit,
    host: Host,
    signal: AbortSignal,
  ): Promise<LoadResult | undefined> {
    if (cached.redirect) return this.#revalidateRedirect(cached, answer, host, signal);
    const { stateHash, dependencies } = cached.revalidation;
    if (!isSameDocument(cached, answer) || stateHash !== stateHashOf(host.session)) return undefined;
    const assets = this.#assetsOf(host);
    const checks = await Promise.all(dependencies.map((dependency) => assets.isUnchanged(dependency, signal)));
    const { url, durationMs } = answer;
    return checks.every(Boolean) ? this.#cache.restore(cached, { url, durationMs, path: 'revalidated' }) : undefined;
  }

  /** The cached redirect with the page that it leads to, if the server still leads there and that page is unchanged. */
  async #revalidateRedirect(
    { outcome, redirect }: CacheEntry,
    answer: Visit,
    host: Host,
    signal: AbortSignal,
  ): Promise<LoadResult | undefined> {
    const { url, hops } = answer;
    if (!redirect || !isRedirectedByServer(answer, redirect.to) || isPermanent(hops) !== redirect.permanent)
      return undefined;
    const target = this.entryOf(redirect.to);
    if (!target || target.redirect) return undefined;
    const kept = await this.revalidate(target, { ...answer, url: redirect.to, hops: [] }, host, signal);
    return (
      kept && {
        ...kept,
        visit: { ...kept.visit, url, hops },
        classifications: [{ url, outcome, links: [], redirect }, kept.classifications[0]],
      }
    );
  }
}
