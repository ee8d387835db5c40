import type { LinkedPage } from '../model/link-graph.ts';
import type { LoadPath, Outcome } from '../model/outcome.ts';
import { originOf, withoutQuery } from '../model/url-parts.ts';

/** What a store knows of one URL. */
export interface GraphEntry extends Pick<LinkedPage, 'url' | 'title' | 'foundOn' | 'change'> {
  /** Two sites may each have a page with the same key. */
  site: string;
  key: string;
  outcome?: Outcome;
  path?: LoadPath;
  isSeed: boolean;
  /** A sitemap brought it into the crawl. */
  isListed: boolean;
  /** The key of the page that it redirects to or is a duplicate of. */
  target?: string;
}

interface Node {
  id: number;
  entry: GraphEntry;
  /** Numbers, since a large site has millions of links. */
  links: Uint32Array;
}

interface Place {
  parent?: number;
  depth?: number;
}

/** The pages of a crawl and the links between them. A page's id is its place in the order of arrival. */
export class LinkGraph {
  readonly #nodes: Node[] = [];
  readonly #bySite = new Map<string, Map<string, Node>>();
  readonly #ofAnySite = new Map<string, Node>();

  /** Adds a page, or replaces what was known of it. Returns its id. */
  put(entry: GraphEntry): number {
    const pages = this.#bySite.get(entry.site) ?? new Map<string, Node>();
    this.#bySite.set(entry.site, pages);
    const node = pages.get(entry.key) ?? { id: this.#nodes.length, entry, links: new Uint32Array() };
    node.entry = entry;
    this.#nodes[node.id] = node;
    pages.set(entry.key, node);
    this.#ofAnySite.set(entry.key, node);
    return node.id;
  }

  has(key: string): boolean {
    return this.#ofAnySite.has(key);
  }

  urlOf(key: string): string | undefined {
    return this.#ofAnySite.get(key)?.entry.url;
  }

  /** The origins of its pages, in the order in which they were first put. */
  origins(): string[] {
    return [...new Set(this.#nodes.map(({ entry }) => originOf(entry.key)))];
  }

  /** Sets a page's links. Those to itself, and to keys that have not been put, are left out. */
  link(id: number, keys: string[]): void {
    const node = this.#node(id);
    const ids = keys.map((key) => this.#find(node, key)?.id ?? id);
    node.links = Uint32Array.from(ids.filter((to) => to !== id));
  }

  linksOut(id: number): number[] {
    return [...this.#node(id).links];
  }

  /** The pages that `inlinks` counts. */
  linksIn(id: number): number[] {
    const ids: number[] = [];
    this.#eachLink((from, to) => to === id && ids.push(from));
    return ids;
  }

  /** Every page by id, with its parent in the tree of shortest ways. */
  pages(): { page: LinkedPage; parent?: number }[] {
    const inlinks = this.#nodes.map(() => 0);
    this.#eachLink((_, to) => (inlinks[to] = (inlinks[to] ?? 0) + 1));
    const hasLinkedTwin = new Set(this.#nodes.filter(({ id }) => inlinks[id]).map((node) => this.#target(node)));
    const places = this.#places();

    return this.#nodes.map((node) => {
      const { url, title, outcome, foundOn, path, change, isListed, target } = node.entry;
      const why = outcome?.kind === 'indexed' ? undefined : outcome;
      // A redirect that leaves the crawl often goes to a sign-in, with a token in its query.
      const targetUrl = this.#target(node)?.entry.url ?? (target && withoutQuery(target));
      const page: LinkedPage = {
        url,
        title,
        outcome: outcome?.kind ?? 'waiting',
        rule: why?.rule,
        reason: why?.reason,
        inlinks: inlinks[node.id] ?? 0,
        outlinks: isRedirect(node) ? 0 : node.links.length,
        depth: places.get(node.id)?.depth,
        orphan: isListed && !inlinks[node.id] && !hasLinkedTwin.has(node),
        redirectsTo: isRedirect(node) ? targetUrl : undefined,
        duplicateOf: why?.rule === 'duplicate' ? targetUrl : undefined,
        foundOn,
        path,
        change,
      };
      return { page, parent: places.get(node.id)?.parent };
    });
  }

  /** Visits each pair of pages once. A redirect is no link, but a link to one also leads to where it ends. */
  #eachLink(visit: (from: number, to: number) => void): void {
    const ends = this.#nodes.map((node) => (isRedirect(node) ? this.#target(node)?.id : undefined));
    const lastSeenFrom = new Int32Array(this.#nodes.length).fill(-1);
    const meet = (from: number, to: number | undefined): void => {
      if (to === undefined || to === from || lastSeenFrom[to] === from) return;
      lastSeenFrom[to] = from;
      visit(from, to);
    };
    for (const node of this.#nodes) {
      if (isRedirect(node)) continue;
      for (const to of node.links) {
        meet(node.id, to);
        meet(node.id, ends[to]);
      }
    }
  }

  /** Breadth first from the seeds, and then from each page that is left over. */
  #places(): Map<number, Place> {
    const places = new Map<number, Place>();
    const queue: Node[] = [];
    const reach = (node: Node, place: Place): void => {
      if (places.has(node.id)) return;
      places.set(node.id, place);
      if (!isRedirect(node)) queue.push(node);
      // A redirect takes no click.
      else for (const to of node.links) reach(this.#node(to), { parent: node.id, depth: place.depth });
    };
    const spread = (): void => {
      for (const { id, links } of queue) {
        const depth = places.get(id)?.depth;
        const place = { parent: id, depth: depth === undefined ? undefined : depth + 1 };
        for (const to of links) reach(this.#node(to), place);
      }
      queue.length = 0;
    };

    for (const node of this.#nodes) if (node.entry.isSeed) reach(node, { depth: 0 });
    spread();
    for (const node of [...this.#nodes.filter(({ entry }) => entry.isListed), ...this.#nodes]) {
      reach(node, {});
      spread();
    }
    return places;
  }

  #node(id: number): Node {
    const node = this.#nodes[id];
    if (!node) throw new RangeError(`No page has the id ${id}`);
    return node;
  }

  #target(node: Node): Node | undefined {
    return node.entry.target === undefined ? undefined : this.#find(node, node.entry.target);
  }

  #find(from: Node, key: string): Node | undefined {
    return this.#bySite.get(from.entry.site)?.get(key) ?? this.#ofAnySite.get(key);
  }
}

function isRedirect({ entry: { outcome } }: Node): boolean {
  return outcome?.kind === 'skipped' && outcome.rule === 'redirect';
}

/** Whether no other page led the crawl to this one. A page that links to itself takes its sitemap's place in `foundOn`. */
export function isListed(
  { key, foundOn }: { key: string; foundOn?: string },
  wasRead: (key: string) => boolean,
): boolean {
  return foundOn !== undefined && (foundOn === key || !wasRead(foundOn));
}
