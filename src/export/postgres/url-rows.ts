import type { LinkedPage } from '../../model/link-graph.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { readPublishedGraph } from '../../store/published-graph.ts';
import type { PublishedStore } from '../../store/published-store.ts';
import { SitePages } from '../../store/site-pages.ts';
import { urlKey } from '../../url/normalize.ts';

export interface UrlRow {
  id: string;
  site: string;
  domain: string;
  url: string;
  status: 'PENDING' | 'FETCHING' | 'DONE' | 'FAILED';
  reason?: string;
  depth?: number;
  /** Tells the rows of this stored crawl from those that another data directory has written. */
  source: string;
}

export interface SiteUrls {
  site: string;
  source: string;
  publishedAt: string;
  /** The rows of `urls`, by id. */
  rows: Map<string, UrlRow>;
  /** The ids of the URLs of which the store has neither a page nor evidence that there is none. */
  unread: Set<string>;
  /** Whether the crawl would have met every page that the site still links to. */
  isExhaustive: boolean;
  /** The ids that a row links to, sorted. Read on each call, since a large site has millions of links. */
  linksOf(row: UrlRow): string[];
}

/** A UUID of version 8 that depends on nothing but the site and the URL. */
export function urlId(site: string, url: string): string {
  const hex = sha256(`${site}\n${urlKey(url)}`);
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** What the store knows of a site's URLs. `isCrawling`: a run of the site is under way. */
export function readSiteUrls(store: PublishedStore, dataDir: string, site: string, isCrawling: boolean): SiteUrls {
  const stored = new SitePages(store.db);
  const { graph, lastRuns } = readPublishedGraph(dataDir, site);
  const { since: source, waiting } = stored.history(site);
  const pages = graph.pages().map(({ page }) => page);
  const rows = new Map<string, UrlRow>();
  const idByKey = new Map<string, string>();
  const unread = new Set<string>();

  function put(url: string, facts: Pick<UrlRow, 'status' | 'reason' | 'depth'>, isUnread: boolean): void {
    const id = urlId(site, url);
    rows.set(id, { id, site, domain: new URL(url).host, url, source, ...facts });
    idByKey.set(urlKey(url), id);
    if (isUnread) unread.add(id);
    else unread.delete(id);
  }

  for (const url of waiting) put(url, { status: isCrawling ? 'FETCHING' : 'PENDING' }, true);
  for (const page of pages) {
    const { url, outcome, reason, depth } = page;
    const status = statusOf(page);
    if (status) put(url, { status, reason, depth }, outcome === 'failed' || status === 'PENDING');
  }
  for (const { url } of store.summaries([site])) {
    const { status = 'DONE', reason, depth } = rows.get(urlId(site, url)) ?? {};
    put(url, { status, reason, depth }, false);
  }

  return {
    site,
    source,
    publishedAt: lastRuns[0]?.publishedAt ?? source,
    rows,
    unread,
    isExhaustive: lastRuns[0]?.complete === true && pages.every(({ outcome }) => outcome !== 'failed'),
    linksOf({ id, url }) {
      const ids = stored.links(site, urlKey(url))?.flatMap((key) => idByKey.get(key) ?? []);
      return [...new Set(ids)].filter((to) => to !== id).sort();
    },
  };
}

/** A URL that the job's own rules keep out is no part of the crawl, and has no status. */
function statusOf({ outcome, rule, path }: LinkedPage): UrlRow['status'] | undefined {
  if (outcome === 'failed' || outcome === 'gone' || rule === 'robots') return 'FAILED';
  if (rule === 'max-depth') return 'PENDING';
  return outcome === 'indexed' || path !== undefined ? 'DONE' : undefined;
}
