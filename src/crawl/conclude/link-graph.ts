import type { Finalized } from '../../finalize/finalize.ts';
import type { Naming } from '../../finalize/naming.ts';
import { createUrlGate } from '../../gates/admit.ts';
import { urlKey } from '../../gates/normalize.ts';
import type { Changes } from '../../model/link-graph.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { Plan } from '../../publish/plan.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { isListed } from '../../store/link-graph.ts';
import { pack, unpack } from '../../store/packed.ts';
import type { PlacedPage, SitePages } from '../../store/site-pages.ts';
import type { Run } from '../run.ts';
import { crawledUrl } from './evidence.ts';

/** The link graph of the last published crawl, by document id, for the plan. */
export function storedLinks(pages: SitePages, sites: string[]): (id: string) => string[] | undefined {
  let byId: Map<string, [site: string, key: string]> | undefined;
  return (id) => {
    byId ??= new Map(sites.flatMap((site) => pages.keys(site).map((key) => [sha256(key), [site, key]])));
    const page = byId.get(id);
    return page && pages.links(...page)?.map(sha256);
  };
}

export interface Publication {
  final: Finalized;
  plan: Plan;
  sites: string[];
  complete: boolean;
  /** The published URLs of the pages that failures kept the crawl from. */
  withheld: string[];
}

/** Stores this run's outcomes, links and changes. A page that was not read well keeps the links that it had. */
export function storeLinks(run: Run, pages: SitePages, { final, plan, sites, complete, withheld }: Publication): void {
  const { naming, store, territory } = run;
  const withheldKeys = withheld.map((url) => urlKey(url));

  function doubtfulLinks(site: string, key: string, found: Uint8Array | undefined): Record<string, Uint8Array> {
    const fresh = found ? (unpack(found) as string[]) : [];
    const withFresh = (before: string[]): Uint8Array => pack([...new Set([...before, ...fresh])]);
    return {
      // One that has never been read may lead to any of the pages that went missing with it.
      links: withFresh(pages.links(site, key) ?? withheldKeys),
      seenLinks: withFresh(pages.seenLinks(site, key) ?? []),
    };
  }

  const seen = new Set<string>();
  for (const page of final.pages.values()) {
    const { outcome, path } = page;
    const key = naming.publicKey(page.key);
    const site = naming.siteOf(page.key);
    // What this run did not ask for may be another run's page, as with two folders of one site.
    if (!outcome || (path === undefined && pages.links(site, key))) continue;
    // Under --public-url, a seed and the `www` form that it redirects to have one name.
    if (page.redirect && territory.hostOf(page.redirect.to) && naming.publicKey(page.redirect.to) === key) continue;
    seen.add(key);
    const content = store.content(page.key);
    const entry = placed(page, naming, final);
    const isDoubtful = outcome.kind === 'failed' || page.text?.partial === 'failed' || plan.keptIds.has(entry.document);
    // What the crawl as a whole has put in doubt is due next time.
    const history = isDoubtful || outcome.kind === 'gone' ? null : content?.history;
    pages.put(
      { ...entry, site, key, outcome },
      { ...content, history, ...(isDoubtful && doubtfulLinks(site, key, content?.links)) },
    );
  }

  const publishedAt = new Date().toISOString();
  const waiting = [...final.pages.values()].flatMap(({ url, outcome }) => (outcome ? [] : naming.publicKey(url)));
  for (const site of sites) {
    pages.putLastRun(
      { site, publishedAt, complete, ...changesOf(plan, site, naming) },
      waiting.filter((url) => naming.siteOf(url) === site),
    );
  }

  for (const [url, { memo, reading }] of run.probes.memos) {
    pages.putProbe(naming.siteOf(url), naming.publicKey(urlKey(url)), memo, reading);
  }

  if (!complete || withheld.length > 0) return;
  const gate = createUrlGate(territory.rules);
  for (const site of sites) {
    for (const key of pages.keys(site)) {
      if (seen.has(key) || plan.keptIds.has(sha256(key))) continue;
      const rule = gate(crawledUrl(run, key))?.rule;
      if (rule !== 'scope' && rule !== 'include') pages.remove(site, key);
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

function changesOf({ report }: Plan, site: string, naming: Naming): Changes {
  const isOfSite = (url: string): boolean => naming.siteOf(url) === site;
  return {
    added: report.added.filter(isOfSite),
    changed: report.changed.filter(isOfSite),
    removed: report.removed.filter(({ url }) => isOfSite(url)),
    kept: report.kept.filter(({ url }) => isOfSite(url)),
  };
}
