import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { PROBE_SEGMENT, type Probe } from '../finalize/soft-404.ts';
import { wholeText } from '../finalize/text-facts.ts';
import { createUrlGate } from '../gates/admit.ts';
import type { CacheEntry } from '../model/cache-entry.ts';
import type { PageContent } from '../model/page-content.ts';
import type { VisitRequest } from '../model/visit.ts';
import { urlKey } from '../url/normalize.ts';
import type { LoadResult, PageLoader } from './page-loader.ts';
import { type PageCache, revalidationOf } from './shortcuts/page-cache.ts';
import type { Revalidator } from './shortcuts/revalidator.ts';

interface Caching {
  revalidator: Revalidator | undefined;
  cache: PageCache;
}

/** Sends 404 probes: requests for routes that cannot exist, which show a site's error page. Each folder gets one. */
export class Probes {
  /** By URL, so that a later run needs no browser for a probe either. */
  readonly toCache: Map<string, { cached: CacheEntry; reading: PageContent }> = new Map();
  readonly #byFolder = new Map<string, Promise<Probe | undefined>>();
  readonly #scope: CrawlScope;
  readonly #loader: PageLoader;
  readonly #caching: Caching | undefined;

  constructor(scope: CrawlScope, loader: PageLoader, caching?: Caching) {
    this.#caching = caching;
    this.#scope = scope;
    this.#loader = loader;
  }

  /** The renderings of those folders' probes, where the site answers them with a page. */
  async of(folders: string[], signal: AbortSignal): Promise<Probe[]> {
    for (const folder of folders)
      if (!this.#byFolder.has(folder)) this.#byFolder.set(folder, this.#probe(folder, signal));
    const probes = await Promise.all(this.#byFolder.values());
    return probes.filter((probe) => probe !== undefined);
  }

  async #probe(folder: string, signal: AbortSignal): Promise<Probe | undefined> {
    const url = folder + PROBE_SEGMENT;
    const host = this.#scope.hostOf(url);
    const rules = { ...this.#scope.rules, seeds: [...this.#scope.rules.seeds, urlKey(url)] };
    if (!host || createUrlGate(rules)(url)) return undefined;

    const read = async (overrides: Partial<VisitRequest>): Promise<LoadResult> => {
      await host.throttle.acquire(signal);
      return this.#loader.read(url, host, signal, { ...overrides, rules });
    };
    // Most sites say 404, which takes no browser to see.
    const { revalidator, cache } = this.#caching ?? {};
    const cached = revalidator?.entryOf(url);
    await host.throttle.acquire(signal);
    const answer = await this.#loader.visit(url, host, signal, {
      path: 'plain',
      rules,
      validator: cached?.revalidation.validator,
    });
    const kept = cached && (await revalidator?.revalidate(cached, answer, host, signal));
    if (!kept && (answer.kind === 'refused-hop' || (answer.kind === 'answered' && answer.status !== 304)))
      return undefined;

    const isRaw = this.#loader.fullPath === 'plain' && answer.kind === 'loaded';
    const probe = kept ?? (isRaw ? await this.#loader.classifyVisit(answer) : await read({ captureSource: true }));
    const { classifications, extraction } = probe;
    const revalidation = kept ? kept.revalidation : revalidator && revalidationOf(probe, host.session);
    const reading = extraction?.reading ?? classifications[0].reading;
    const entry = cache?.entryFor(classifications[0], { revalidation });
    if (reading && entry) this.toCache.set(url, { cached: entry, reading });
    // A redirect to a sign-in page is classified as a wall, so only the visit says where it went.
    const end = urlKey(classifications[0].redirect?.to ?? (probe.visit.kind === 'loaded' ? probe.visit.address : url));
    return reading && { folder, text: wholeText(reading), redirectsTo: end === urlKey(url) ? undefined : end };
  }
}
