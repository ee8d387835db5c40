import type { MapSource } from '../model/crawl-map.ts';
import { publishedSites, readPublishedGraph } from '../store/published-graph.ts';
import { RunGraph, type StoredRun, storedRuns } from '../store/run-graph.ts';
import type { ViewedCrawl } from './map-view.ts';

export interface AvailableCrawl {
  source: MapSource;
  /** Changes when the crawl has to be read anew. */
  stamp: string;
  read: () => ViewedCrawl;
}

/** The crawls in a data directory. The first is the one that a visitor most likely came to see. */
export function crawlsIn(dataDir: string): AvailableCrawl[] {
  // Runs are read before published sites, so a run that publishes and ends in between is found in one of them.
  const runs = storedRuns(dataDir).map((run) => crawlOfRun(dataDir, run));
  const running = runs.filter(({ source }) => source.state === 'running');
  return [...running, ...publishedCrawls(dataDir), ...runs.filter((crawl) => !running.includes(crawl))];
}

function crawlOfRun(dataDir: string, run: StoredRun): AvailableCrawl {
  const { name, firstUrl, isRunning, startedAt } = run;
  return {
    source: { id: `run:${name}`, name: new URL(firstUrl).origin, state: isRunning ? 'running' : 'unfinished' },
    stamp: startedAt,
    read() {
      const followed = new RunGraph(dataDir, run);
      return { graph: followed.graph, catchUp: () => followed.catchUp() };
    },
  };
}

function publishedCrawls(dataDir: string): AvailableCrawl[] {
  const sites = publishedSites(dataDir);
  const crawls = sites.map(
    ({ site, publishedAt }): AvailableCrawl => ({
      source: { id: `site:${site}`, name: site, state: 'published' },
      stamp: publishedAt,
      read: () => readPublishedGraph(dataDir, site),
    }),
  );
  const [latest, next] = sites;
  if (!latest || !next) return crawls;
  const all: AvailableCrawl = {
    source: { id: 'all', name: 'All sites', state: 'published' },
    stamp: latest.publishedAt,
    read: () => readPublishedGraph(dataDir),
  };
  const areOfOneRun = latest.publishedAt === next.publishedAt;
  return areOfOneRun ? [all, ...crawls] : [...crawls, all];
}
