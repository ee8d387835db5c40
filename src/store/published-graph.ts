import type { Changes, LastRun, LinkedPage } from '../model/link-graph.ts';
import type { LoadPath, Outcome } from '../model/outcome.ts';
import type { UrlRules } from '../model/url-rules.ts';
import { urlKey } from '../url/normalize.ts';
import { LinkGraph } from './link-graph.ts';
import { unpack } from './packed.ts';
import { peek, type Select } from './peek.ts';
import { PUBLISHED_MIGRATIONS, publishedFile } from './published-schema.ts';
import { asStoreError } from './store-error.ts';

export interface PublishedSite {
  site: string;
  publishedAt: string;
}

export interface PublishedGraph {
  graph: LinkGraph;
  lastRuns: LastRun[];
}

type PageRow = [
  site: string,
  key: string,
  url: string,
  outcome: string,
  foundOn: string | null,
  path: LoadPath | null,
  entrance: 'seed' | 'sitemap' | null,
  target: string | null,
  title: string | null,
  links: Uint8Array | null,
];

/** The latest comes first. */
export function publishedSites(dataDir: string): PublishedSite[] {
  const rows = peekPublished(dataDir, (select) => select<[string, string]>('site, published_at', 'FROM last_runs'));
  return (rows ?? [])
    .map(([site, publishedAt]) => ({ site, publishedAt }))
    .sort((a, b) => b.publishedAt.localeCompare(a.publishedAt) || a.site.localeCompare(b.site));
}

/** What the last run of each site went by. Release 0.1 did not store it. */
export function publishedRules(dataDir: string): Map<string, UrlRules> {
  const rows = peekPublished(dataDir, (select) =>
    select<[string, Uint8Array]>('site, rules', 'FROM last_runs WHERE rules IS NOT NULL'),
  );
  return new Map(rows?.map(([site, rules]) => [site, unpack(rules) as UrlRules]));
}

/** The published crawls of one site, or of all. `withWaiting` adds the URLs that the last run did not get to. */
export function readPublishedGraph(dataDir: string, site?: string, { withWaiting = false } = {}): PublishedGraph {
  const read = (select: Select): PublishedGraph => {
    const lastRuns = readLastRuns(select, site);
    return { graph: readGraph(select, site, lastRuns, withWaiting), lastRuns };
  };
  return peekPublished(dataDir, read) ?? { graph: new LinkGraph(), lastRuns: [] };
}

function peekPublished<T>(dataDir: string, read: (select: Select) => T): T | undefined {
  try {
    return peek(publishedFile(dataDir), PUBLISHED_MIGRATIONS, read);
  } catch (error) {
    throw asStoreError(error, dataDir);
  }
}

function readLastRuns(select: Select, only: string | undefined): LastRun[] {
  return select<[string, string, number, Uint8Array]>(
    'site, published_at, complete, changes',
    'FROM last_runs WHERE argument() IS NULL OR site = argument()',
    only,
  ).map(([site, publishedAt, complete, changes]) => ({
    site,
    publishedAt,
    complete: complete === 1,
    ...(unpack(changes) as Changes),
  }));
}

function readGraph(select: Select, only: string | undefined, lastRuns: LastRun[], withWaiting: boolean): LinkGraph {
  const rows = select<PageRow>(
    'p.site, key, p.url, outcome, found_on, path, entrance, target, title, links',
    `FROM pages p LEFT JOIN documents d ON d.id = p.document AND d.site = p.site
     WHERE argument() IS NULL OR p.site = argument()`,
    only,
  );
  const changes = new Map(lastRuns.map((run) => [run.site, changesByKey(run)]));
  const holds = lastRuns.flatMap((run) => run.holds ?? []);
  const held = new Map(holds.flatMap(({ reason, pages }) => pages.map(({ url }) => [urlKey(url), reason])));
  const graph = new LinkGraph();
  const put = rows.map(([site, key, url, outcome, foundOn, path, entrance, target, title, links]) => ({
    links,
    id: graph.put({
      site,
      key,
      url,
      title: title || undefined,
      outcome: outcomeOf(JSON.parse(outcome) as Outcome, title !== null, held.get(key)),
      foundOn: foundOn ?? undefined,
      path: path ?? undefined,
      isSeed: entrance === 'seed',
      isListed: entrance === 'sitemap',
      target: target ?? undefined,
      change: changes.get(site)?.get(key),
    }),
  }));
  const waiting = withWaiting
    ? select<[string, Uint8Array]>(
        'site, waiting',
        'FROM last_runs WHERE argument() IS NULL OR site = argument()',
        only,
      )
    : [];
  for (const [site, urls] of waiting) {
    for (const url of unpack(urls) as string[]) {
      if (!graph.has(urlKey(url))) graph.put({ site, key: urlKey(url), url, isSeed: false, isListed: false });
    }
  }
  for (const { id, links } of put) if (links) graph.link(id, unpack(links) as string[]);
  return graph;
}

/** A page that was read well is indexed only if it has a document. */
function outcomeOf(stored: Outcome, hasDocument: boolean, heldBecause: string | undefined): Outcome {
  if (stored.kind !== 'indexed' || hasDocument) return stored;
  return heldBecause === undefined
    ? { kind: 'skipped', rule: 'unlinked', reason: 'it was read once, and has since left the index' }
    : { kind: 'skipped', rule: 'held', reason: `held back: ${heldBecause}` };
}

function changesByKey({ added, changed, kept, removed }: Changes): Map<string, LinkedPage['change']> {
  return new Map<string, LinkedPage['change']>([
    ...added.map((url) => [urlKey(url), 'added'] as const),
    ...changed.map((url) => [urlKey(url), 'changed'] as const),
    ...kept.map(({ url }) => [urlKey(url), 'kept'] as const),
    ...removed.map(({ url }) => [urlKey(url), 'removed'] as const),
  ]);
}
