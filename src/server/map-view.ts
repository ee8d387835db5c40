import { randomUUID } from 'node:crypto';
import type { MapPage, MapUpdate, PageLinks, RunEnding } from '../model/crawl-map.ts';
import type { LastRun } from '../model/link-graph.ts';
import type { LinkGraph } from '../store/link-graph.ts';

export interface ViewedCrawl {
  graph: LinkGraph;
  lastRuns?: LastRun[];
  ending?: RunEnding;
  /** For a graph that grows. Says whether it has changed. */
  catchUp?: () => boolean;
}

/** One crawl as the map shows it. It remembers when each page last changed, so that a client gets only changes. */
export class MapView {
  readonly edition: string = randomUUID();
  readonly crawl: ViewedCrawl;
  #rows: { page: MapPage; json: string; revision: number }[] = [];
  #revision = 0;

  constructor(crawl: ViewedCrawl) {
    this.crawl = crawl;
  }

  /** For a client that has this edition up to that revision. */
  update(edition: string | undefined, since: number): Omit<MapUpdate, 'sources' | 'source'> {
    if (this.crawl.catchUp?.() || this.#revision === 0) this.#revise();
    const isKnown = edition === this.edition;
    return {
      edition: this.edition,
      revision: this.#revision,
      pages: this.#rows.filter(({ revision }) => !isKnown || revision > since).map(({ page }) => page),
      lastRuns: isKnown ? undefined : (this.crawl.lastRuns ?? []),
      ending: isKnown ? undefined : this.crawl.ending,
    };
  }

  linksOf(id: number): PageLinks | undefined {
    const { graph } = this.crawl;
    return this.#rows[id] && { linksIn: graph.linksIn(id), linksOut: graph.linksOut(id) };
  }

  #revise(): void {
    this.#revision += 1;
    this.#rows = this.crawl.graph.pages().map(({ page: linked, parent }, id) => {
      const page = { id, parent, ...linked };
      const json = JSON.stringify(page);
      const before = this.#rows[id];
      return before?.json === json ? before : { page, json, revision: this.#revision };
    });
  }
}
