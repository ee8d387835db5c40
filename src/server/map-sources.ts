import type { MapSource } from '../model/crawl-map.ts';
import { publishedSites, readPublishedGraph } from '../store/published-graph.ts';
import { RunGraph, type StoredRun, storedRuns } from '../store/run-graph.ts';
import type { ViewedCrawl } from './map-view.ts';

export interface Offer {
  source: MapSource;
  /** Changes when the crawl has to be read anew. */
  stamp: string;
  read: () => ViewedCrawl;
}

/** The crawls in a data directory. The first is the one that a visitor most likely came to see. */
export function offersIn(dataDir: string): Offer[] {
  // In this order, a run that publishes and ends in between is still found as one or the other.
  const runs = storedRuns(dataDir).map((run) => runOffer(dataDir, run));
  const running = runs.filter(({ source }) => source.state === 'running');
  return [...running, ...publishedOffers(dataDir), ...runs.filter((offer) => !running.includes(offer))];
}

function runOffer(dataDir: string, run: StoredRun): Offer {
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

function publishedOffers(dataDir: string): Offer[] {
  const sites = publishedSites(dataDir);
  const offers = sites.map(
    ({ site, publishedAt }): Offer => ({
      source: { id: `site:${site}`, name: site, state: 'published' },
      stamp: publishedAt,
      read: () => readPublishedGraph(dataDir, site),
    }),
  );
  const [latest, next] = sites;
  if (!latest || !next) return offers;
  const all: Offer = {
    source: { id: 'all', name: 'All sites', state: 'published' },
    stamp: latest.publishedAt,
    read: () => readPublishedGraph(dataDir),
  };
  const areOfOneRun = latest.publishedAt === next.publishedAt;
  return areOfOneRun ? [all, ...offers] : [...offers, all];
}
