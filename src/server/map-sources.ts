import type { MapSource } from '../model/crawl-map.ts';
import { publishedSites, readPublishedGraph } from '../store/published-graph.ts';
import { RunGraph, runEnding, type StoredRun, storedRuns } from '../store/run-graph.ts';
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
  const runs = storedRuns(dataDir);
  const crawlsOf = (some: StoredRun[]): AvailableCrawl[] => some.map((run) => crawlOfRun(dataDir, run));
  const [running, ended] = [runs.filter(({ isRunning }) => isRunning), runs.filter(({ isRunning }) => !isRunning)];
  return [...crawlsOf(running), ...publishedCrawls(dataDir, ended), ...crawlsOf(ended)];
}

function crawlOfRun(dataDir: string, run: StoredRun): AvailableCrawl {
  const { name, firstUrl, isRunning, startedAt, endedAs } = run;
  const state = isRunning ? 'running' : endedAs === 'refused' ? 'refused' : 'unfinished';
  return {
    // The service names a job's run by its id. Any other run is named by a hash.
    source: { id: sourceIdOf(run), name: new URL(firstUrl).origin, state, isJob: name.startsWith('run-') },
    stamp: `${startedAt} ${endedAs}`,
    read() {
      const followed = new RunGraph(dataDir, run);
      return { graph: followed.graph, catchUp: () => followed.catchUp(), ending: runEnding(dataDir, name) };
    },
  };
}

function sourceIdOf({ name }: StoredRun): string {
  return `run:${name}`;
}

function publishedCrawls(dataDir: string, ended: StoredRun[]): AvailableCrawl[] {
  const sites = publishedSites(dataDir);
  const crawls = sites.map(({ site, publishedAt }): AvailableCrawl => {
    const later = ended.find((run) => run.sites.includes(site) && run.startedAt > publishedAt);
    return {
      source: { id: `site:${site}`, name: site, state: 'published', laterRun: later && sourceIdOf(later) },
      stamp: publishedAt,
      read: () => readPublishedGraph(dataDir, site, { withWaiting: true }),
    };
  });
  const [latest, next] = sites;
  if (!latest || !next) return crawls;
  const all: AvailableCrawl = {
    source: {
      id: 'all',
      name: 'All sites',
      state: 'published',
      laterRun: crawls.find(({ source }) => source.laterRun)?.source.laterRun,
    },
    stamp: latest.publishedAt,
    read: () => readPublishedGraph(dataDir, undefined, { withWaiting: true }),
  };
  const areOfOneRun = latest.publishedAt === next.publishedAt;
  return areOfOneRun ? [all, ...crawls] : [...crawls, all];
}
