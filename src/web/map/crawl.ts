import type { MapPage, MapSource, MapUpdate, RunEnding } from '../../model/crawl-map.ts';
import type { Hold } from '../../model/hold.ts';
import type { LastRun } from '../../model/link-graph.ts';
import { percentDecoded } from '../../model/url-parts.ts';

/** The browser's copy of the crawl that is shown. */
export class Crawl {
  sources: MapSource[] = [];
  source: MapSource | undefined;
  edition = '';
  revision = 0;
  /** By id. */
  pages: MapPage[] = [];
  lastRuns: LastRun[] = [];
  ending: RunEnding | undefined;
  #byUrl = new Map<string, MapPage>();
  /** What every URL starts with, if they share their origin. */
  #origin: string | undefined;

  /** Says whether there is anything new to show. */
  apply({ sources, source, edition, revision, pages, lastRuns = [], ending }: MapUpdate): boolean {
    const isNewEdition = edition !== this.edition;
    const haveSourcesChanged = JSON.stringify(sources) !== JSON.stringify(this.sources);
    Object.assign(this, { sources, source, edition, revision });
    if (isNewEdition) Object.assign(this, { pages: [], lastRuns, ending });
    else if (pages.length === 0) return haveSourcesChanged;

    for (const page of pages) this.pages[page.id] = page;
    this.#byUrl = new Map(this.pages.map((page) => [page.url, page]));
    const origin = this.pages[0] && new URL(this.pages[0].url).origin;
    this.#origin = this.pages.every(({ url }) => url.startsWith(`${origin}/`)) ? origin : undefined;
    return true;
  }

  pageAt(url: string | undefined): MapPage | undefined {
    return url === undefined ? undefined : this.#byUrl.get(url);
  }

  /** What is held back, by the last run or by the refused one that is shown. */
  get holds(): Hold[] {
    return this.ending?.holds ?? this.lastRuns.flatMap(({ holds = [] }) => holds);
  }

  /** A URL for display: without the shared origin or `https://`, and with its letters percent-decoded. */
  nameOf(url: string): string {
    const isOwn = this.#origin !== undefined && url.startsWith(`${this.#origin}/`);
    const name = isOwn ? url.slice(this.#origin?.length) : url.replace(/^https:\/\//, '');
    return name.replace(/(?:%[89a-f][\da-f])+/gi, decodeLetters);
  }
}

/** Invisible characters stay escaped, since they could make one address look like another. */
function decodeLetters(escaped: string): string {
  const decoded = percentDecoded(escaped);
  return /[\p{C}\p{Z}]/u.test(decoded) ? escaped : decoded;
}
