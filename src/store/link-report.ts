import { RenderCrawlError } from '../model/errors.ts';
import type { LinkedPage, LinkReport, Totals } from '../model/link-graph.ts';
import { publishedSites, readPublishedGraph } from './published-graph.ts';

/** The published pages of one site, or of all, by how many links lead to them. */
export function readLinkReport(dataDir: string, site?: string): LinkReport {
  const { graph, lastRuns } = readPublishedGraph(dataDir, chooseSite(dataDir, site));
  const pages = graph
    .pages()
    .map(({ page }) => page)
    .sort((a, b) => b.inlinks - a.inlinks || (a.url < b.url ? -1 : 1));
  return {
    pages,
    orphans: pages.filter(({ orphan }) => orphan).map(({ url }) => url),
    redirects: pages.flatMap(({ url, redirectsTo: to, inlinks }) => (to ? { url, to, inlinks } : [])),
    duplicates: pages.flatMap(({ url, duplicateOf: of }) => (of ? { url, of } : [])),
    hosts: totalsByHost(pages),
    totals: totalsOf(pages),
    lastRuns,
  };
}

function chooseSite(dataDir: string, wanted: string | undefined): string | undefined {
  const sites = publishedSites(dataDir).map(({ site }) => site);
  if (sites.length === 0) {
    throw new RenderCrawlError(
      'usage',
      `No crawl is stored in ${dataDir}. Run "render-crawl <url>" first, or give --data-dir.`,
    );
  }
  if (wanted === undefined) return undefined;
  // An origin is often pasted with its slash.
  const site = [wanted, wanted.replace(/\/$/, '')].find((name) => sites.includes(name));
  if (site !== undefined) return site;
  throw new RenderCrawlError('usage', `--site must be one of the sites in ${dataDir}: ${sites.sort().join(', ')}.`);
}

function totalsByHost(pages: LinkedPage[]): LinkReport['hosts'] {
  const byHost = new Map<string, LinkedPage[]>();
  for (const page of pages) {
    const { host } = new URL(page.url);
    const group = byHost.get(host) ?? [];
    group.push(page);
    byHost.set(host, group);
  }
  return [...byHost].map(([host, group]) => ({ host, ...totalsOf(group) })).sort((a, b) => b.pages - a.pages);
}

function totalsOf(pages: LinkedPage[]): Totals {
  const count = (test: (page: LinkedPage) => unknown): number => pages.filter(test).length;
  return {
    pages: pages.length,
    indexed: count(({ outcome }) => outcome === 'indexed'),
    skipped: count(({ outcome }) => outcome === 'skipped'),
    gone: count(({ outcome }) => outcome === 'gone'),
    failed: count(({ outcome }) => outcome === 'failed'),
    orphans: count(({ orphan }) => orphan),
    redirects: count(({ redirectsTo }) => redirectsTo),
    duplicates: count(({ duplicateOf }) => duplicateOf),
  };
}
