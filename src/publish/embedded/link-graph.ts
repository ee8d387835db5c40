import type { Finalized } from '../../finalize/finalize.ts';
import { isTransient } from '../../model/fault.ts';
import { groupHolds } from '../../model/hold.ts';
import type { Changes } from '../../model/link-graph.ts';
import type { DocumentDigest } from '../../model/page-digests.ts';
import type { PageRecord } from '../../model/page-record.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { forEachInSlices } from '../../runtime/time-slices.ts';
import { CachedPages } from '../../store/cached-pages.ts';
import type { Database } from '../../store/database.ts';
import { isListed } from '../../store/link-graph.ts';
import { pack, unpack } from '../../store/packed.ts';
import type { PackedContent } from '../../store/run-store.ts';
import { type PlacedPage, SitePages } from '../../store/site-pages.ts';
import type { Naming } from '../../url/naming.ts';
import { urlKey } from '../../url/normalize.ts';
import type { Coverage } from '../coverage.ts';
import type { Plan } from '../plan/plan.ts';

/** For so long, the map still says why a page that nothing links to has left the index. */
const REMOVED_STAYS_MS = 30 * 86_400_000;

export interface Publication {
  final: Finalized;
  /** What each page's visit brought, as the run has stored it. */
  contentOf: (key: string) => PackedContent | undefined;
  /** For a page whose document the run has composed anew. */
  digestOf: (key: string) => DocumentDigest | undefined;
  plan: Plan;
  sites: string[];
  complete: boolean;
}

/** Stores this run's outcomes, links, changes and cache entries. A page that was not read well keeps the links that it had. */
export async function storeLinks(
  db: Database,
  coverage: Coverage,
  publication: Publication,
  signal: AbortSignal,
): Promise<void> {
  const { final, contentOf, digestOf, plan, sites, complete } = publication;
  const [pages, cache] = [new SitePages(db), new CachedPages(db)];
  const { naming } = coverage;

  function withFormerLinks(site: string, key: string, found: Uint8Array | undefined): Uint8Array {
    const fresh = found ? (unpack(found) as string[]) : [];
    return pack([...new Set([...(pages.links(site, key) ?? []), ...fresh])]);
  }

  const removed = new Set(plan.remove.map(({ id }) => id));
  const seen = new Set<string>();
  await forEachInSlices(final.pages.values(), signal, (page) => {
    const { outcome, path } = page;
    const key = naming.publicKey(page.key);
    const site = naming.siteOf(page.key);
    // What this run did not ask for may be another run's page, as with two folders of one site.
    const isOthers = path === undefined && !removed.has(naming.idOf(page.key)) && pages.links(site, key);
    if (!outcome || isOthers) return;
    // Under --public-url, a seed and the `www` form that it redirects to have one name.
    if (page.redirect && coverage.isCrawled(page.redirect.to) && naming.publicKey(page.redirect.to) === key) return;
    seen.add(key);
    const content = contentOf(page.key);
    const entry = placed(page, naming, final);
    const isDoubtful =
      outcome.kind === 'failed' || page.text?.faults?.some(isTransient) || plan.keptIds.has(entry.document);
    // What the crawl as a whole has put in doubt is loaded anew next time.
    const isSoft404 = outcome.kind === 'gone' && outcome.rule !== 'status';
    const { toCache, cacheId, schedule } = isDoubtful || isSoft404 ? {} : (content ?? {});
    const links = isDoubtful ? withFormerLinks(site, key, content?.links) : content?.links;
    pages.put({ ...entry, site, key, outcome }, links, schedule);
    const digest = digestOf(page.key);
    if (toCache) cache.put(site, key, toCache, digest);
    else if (cacheId === undefined) cache.remove(site, key);
    else if (digest) cache.putDigest(cacheId, digest);
  });

  const publishedAt = new Date().toISOString();
  const waiting = [...final.pages.values()].flatMap(({ url, outcome }) => (outcome ? [] : naming.publicKey(url)));
  for (const site of sites) {
    pages.putLastRun(
      { site, publishedAt, complete, ...changesOf(plan, site, naming) },
      waiting.filter((url) => naming.siteOf(url) === site),
      // A seed's query may hold a token.
      { ...coverage.rules, seeds: [] },
    );
  }

  const reasons = new Map(plan.report.removed.map(({ url, reason }) => [url, reason]));
  for (const { site, url } of plan.remove) {
    const key = urlKey(url);
    if (seen.has(key)) continue;
    const rule = coverage.refusalOf(coverage.crawledUrl(url))?.rule ?? 'unlinked';
    pages.markRemoved(site, key, { kind: 'skipped', rule, reason: reasons.get(url) ?? '' }, publishedAt);
    cache.remove(site, key);
  }

  if (!complete || plan.held.some(({ cause }) => cause === 'unreached')) return;
  for (const site of sites) {
    for (const key of pages.keys(site, new Date(Date.now() - REMOVED_STAYS_MS).toISOString())) {
      if (!seen.has(key) && !plan.keptIds.has(sha256(key)) && coverage.covers(key)) pages.remove(site, key);
    }
  }
}

function placed(page: PageRecord, naming: Naming, final: Finalized): Omit<PlacedPage, 'site' | 'key' | 'outcome'> {
  const { key, url, path, foundOn, depth, redirect } = page;
  const target = final.duplicateOf.get(key) ?? redirect?.to;
  const isFromSitemap = isListed(page, (from) => final.pages.get(from)?.text !== undefined);
  return {
    url: naming.publicKey(url),
    path,
    foundOn: foundOn && naming.publicKey(foundOn),
    document: naming.idOf(key),
    entrance: depth === 0 ? 'seed' : isFromSitemap ? 'sitemap' : undefined,
    // A redirect may leave the site, and then its destination keeps its own origin.
    target: target && final.pages.has(target) ? naming.publicKey(target) : target,
  };
}

function changesOf({ report, held }: Plan, site: string, naming: Naming): Changes {
  const isOfSite = (url: string): boolean => naming.siteOf(url) === site;
  return {
    added: report.added.filter(isOfSite),
    changed: report.changed.filter(isOfSite),
    removed: report.removed.filter(({ url }) => isOfSite(url)),
    kept: report.kept.filter(({ url }) => isOfSite(url)),
    holds: groupHolds(held.filter(({ url }) => isOfSite(url))),
  };
}
