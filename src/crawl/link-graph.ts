import type { Finalized } from '../finalize/finalize.ts';
import { sha256 } from '../finalize/hash.ts';
import { createUrlGate } from '../gates/admit.ts';
import { urlKey } from '../gates/normalize.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Plan } from '../publish/plan.ts';
import { pack, unpack } from '../store/packed.ts';
import type { SitePages } from '../store/site-pages.ts';
import { crawledUrl } from './evidence.ts';
import type { Run } from './run.ts';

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

/** Stores this run's outcomes and links. A page that was not read well keeps the links that it had. */
export function storeLinks(run: Run, pages: SitePages, { final, plan, sites, complete, withheld }: Publication): void {
  const { naming, store, territory } = run;
  const withheldKeys = withheld.map((url) => urlKey(url));

  function linksOf({ key, outcome, text }: PageRecord, site: string, found: Uint8Array | undefined): Uint8Array | null {
    const isDoubtful = outcome?.kind === 'failed' || text?.partial === 'failed' || plan.keptIds.has(naming.idOf(key));
    if (!isDoubtful) return found ?? null;
    // One that has never been read may lead to any of the pages that went missing with it.
    const before = pages.links(site, naming.publicKey(key)) ?? withheldKeys;
    return pack([...new Set([...before, ...(found ? (unpack(found) as string[]) : [])])]);
  }

  const seen = new Set<string>();
  for (const page of final.pages.values()) {
    const { outcome, foundOn, path } = page;
    const key = naming.publicKey(page.key);
    const site = naming.siteOf(page.key);
    // What this run did not ask for may be another run's page, as with two folders of one site.
    if (!outcome || (path === undefined && pages.links(site, key))) continue;
    // Under --public-url, a seed and the `www` form that it redirects to have one name.
    if (page.redirect && territory.hostOf(page.redirect.to) && naming.publicKey(page.redirect.to) === key) continue;
    seen.add(key);
    const content = store.content(page.key);
    const entry = {
      site,
      key,
      url: naming.publicKey(page.url),
      outcome,
      path,
      foundOn: foundOn && naming.publicKey(foundOn),
    };
    pages.put(entry, { ...content, links: linksOf(page, site, content?.links) });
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
