import type { LinkedPage, LinkReport, Totals } from '../model/link-graph.ts';
import { chooseSites } from './choose-sites.ts';
import { readPublishedGraph } from './published-graph.ts';

/** The published pages of one site, or of all, by how many links lead to them. */
export function readLinkReport(dataDir: string, site?: string): LinkReport {
  const [chosen] = chooseSites(dataDir, site);
  const { graph, lastRuns } = readPublishedGraph(dataDir, site === undefined ? undefined : chosen);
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
