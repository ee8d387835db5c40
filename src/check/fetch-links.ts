import pLimit from 'p-limit';
import type { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { unlessStopped } from '../crawl/stops.ts';
import { createUrlGate } from '../gates/admit.ts';
import { textMatcher } from '../gates/patterns.ts';
import type { CheckJob } from '../model/finding.ts';
import type { Outcome } from '../model/outcome.ts';
import type { CheckedSite } from './judge-site.ts';
import type { LinkFetcher } from './link-fetcher.ts';
import type { SiteGraph } from './site-graph.ts';

const HOSTS_AT_ONCE = 16;
const REQUESTS_PER_HOST = { own: 4, external: 1 };

interface LinkRequest {
  key: string;
  url: string;
  external: boolean;
  isFile: boolean;
}

/** Asks for the files that the crawl passed over and, if the job says so, for what lies outside it. */
export async function fetchLinks(
  fetcher: LinkFetcher,
  graph: SiteGraph,
  job: CheckJob,
  scope: CrawlScope,
  stop: AbortSignal,
): Promise<CheckedSite['fetched']> {
  const fetched = new Map<string, { outcome: Outcome; external: boolean }>();

  async function fetchAll([origin, requests]: [string, LinkRequest[]]): Promise<void> {
    const most = scope.hosts.has(origin) ? REQUESTS_PER_HOST.own : REQUESTS_PER_HOST.external;
    await pLimit(Math.min(most, job.crawl.concurrency ?? most)).map(requests, async (request) => {
      const outcome = stop.aborted ? undefined : await unlessStopped(stop, fetcher.fetch(request.url, request));
      if (outcome) fetched.set(request.key, { outcome, external: request.external });
    });
  }

  await pLimit(HOSTS_AT_ONCE).map(requestsByOrigin(scope, graph, job), fetchAll);
  return fetched;
}

function requestsByOrigin(scope: CrawlScope, graph: SiteGraph, job: CheckJob): Map<string, LinkRequest[]> {
  const gate = createUrlGate(scope.rules);
  const ignoredBy = textMatcher(job.ignoreUrls);
  const byOrigin = new Map<string, LinkRequest[]>();
  for (const [key, { url, isDownload, isAction }] of graph.unvisited) {
    const rule = gate(url)?.rule;
    const [external, isFile] = [rule === 'scope', rule === 'file'];
    const isWanted = external ? job.external : isFile || (rule === undefined && isDownload);
    if (!isWanted || ignoredBy(url) !== undefined || (isAction && scope.rules.signedIn)) continue;
    const { origin } = new URL(url);
    const requests = byOrigin.get(origin) ?? [];
    requests.push({ key, url, external, isFile });
    byOrigin.set(origin, requests);
  }
  return byOrigin;
}
