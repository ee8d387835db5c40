import type { NotedLink, PageNotes } from '../model/inspection.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import { urlKey } from '../url/normalize.ts';

export interface CrawledSite {
  /** With the outcomes that only the whole crawl shows. A redirect names the end of its chain. */
  pages: ReadonlyMap<string, PageRecord>;
  /** The keys of the seeds. */
  seeds: string[];
  redirectTargets: ReadonlySet<string>;
  notesOf: (key: string) => PageNotes | undefined;
}

export interface ShownPage {
  key: string;
  url: string;
  outcome: Outcome;
  notes: PageNotes;
}

/** The crawled pages in order of their distance from the seeds. It holds one step for each page, and no links. */
export class SiteGraph {
  readonly pages: ReadonlyMap<string, PageRecord>;
  /** By key, every address that is linked to or redirected to and was not visited. */
  readonly unvisited: Map<string, Omit<NotedLink, 'fragments'>> = new Map();
  /** For each page, the one before it on the shortest way. */
  readonly #before = new Map<string, string | undefined>();
  readonly #entrances: PageRecord[] = [];
  readonly #notesOf: CrawledSite['notesOf'];

  constructor({ pages, seeds, redirectTargets, notesOf }: CrawledSite) {
    this.pages = pages;
    this.#notesOf = notesOf;
    this.#spread(seeds.flatMap((key) => pages.get(key) ?? []));
    const isLinked = ({ foundOn = '' }: PageRecord): number => Number(pages.has(foundOn));
    const others = [...pages.values()]
      .filter(({ key }) => !this.#before.has(key) && !redirectTargets.has(key))
      .sort((a, b) => a.depth - b.depth || isLinked(a) - isLinked(b) || (a.key < b.key ? -1 : 1));
    for (const page of others) if (!this.#before.has(page.key)) this.#spread([page]);
  }

  /** The seeds, and what only a sitemap leads to. */
  entrances(): PageRecord[] {
    return this.#entrances;
  }

  *shown(): Iterable<ShownPage> {
    for (const key of this.#before.keys()) {
      const page = this.shownAt(key);
      if (page) yield page;
    }
  }

  shownAt(key: string): ShownPage | undefined {
    const { url, outcome, redirect } = this.pages.get(key) ?? {};
    const notes = redirect ? undefined : this.#notesOf(key);
    return url && outcome && notes ? { key, url, outcome, notes } : undefined;
  }

  endOf(key: string): string {
    return this.pages.get(key)?.redirect?.to ?? key;
  }

  trailTo(key: string): string[] {
    const trail: PageRecord[] = [];
    for (let page = this.pages.get(key); page; page = this.pages.get(this.#before.get(page.key) ?? ''))
      trail.unshift(page);
    const { foundOn } = trail[0] ?? {};
    const sitemap = foundOn === undefined || this.pages.has(foundOn) || trail[0]?.depth === 0 ? undefined : foundOn;
    // A redirect is no step that a visitor takes.
    const steps = trail.filter((page) => !page.redirect || page.key === key).map(({ url }) => url);
    return sitemap === undefined ? steps : [sitemap, ...steps];
  }

  /** Breadth first. */
  #spread(entrances: PageRecord[]): void {
    const queue: string[] = [];
    const reach = (link: Omit<NotedLink, 'fragments'>, from: string | undefined): void => {
      const key = urlKey(link.url);
      const page = this.pages.get(key);
      if (page?.path === undefined) {
        const known = this.unvisited.get(key);
        const [isDownload, isAction] = [known?.isDownload ?? link.isDownload, known?.isAction ?? link.isAction];
        this.unvisited.set(key, { url: known?.url ?? link.url, isDownload, isAction });
      }
      if (!page || this.#before.has(key)) return;
      this.#before.set(page.key, from);
      if (page.redirect) reach({ url: page.redirect.to }, page.key);
      else queue.push(page.key);
    };

    for (const page of entrances) {
      this.#entrances.push(page);
      reach(page, undefined);
    }
    for (const key of queue) for (const link of this.#notesOf(key)?.links ?? []) reach(link, key);
  }
}
