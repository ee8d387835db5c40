import type { DiscoverContext } from '../../discover/context.ts';
import { readSitemaps, type SitemapSource } from '../../discover/read-sitemaps.ts';
import { createUrlGate } from '../../gates/admit.ts';
import { toCandidate } from '../../gates/candidate.ts';
import { includeGate } from '../../gates/patterns.ts';
import type { ListedPages } from '../../model/evidence.ts';
import type { Job } from '../../model/job.ts';
import type { Notices } from '../../runtime/notices.ts';
import { parseHttpUrl, requestUrl } from '../../url/normalize.ts';
import { sanitizeUrl } from '../../url/sanitize.ts';
import type { CrawlScope } from '../hosts/crawl-scope.ts';
import type { Revisits } from '../recrawl/revisits.ts';
import type { Frontier } from './frontier.ts';

const SAVE_EVERY = 5000;

export interface Sitemaps {
  /** The sitemaps of the crawled origins that could not be read, one phrase for each. */
  gaps: string[];
  /** By the address at which it was declared or guessed. One that does not exist has no entry. */
  sources: Map<string, ListedPages>;
}

interface SitemapParts {
  job: Job;
  scope: CrawlScope;
  frontier: Frontier;
  discovery: DiscoverContext;
  notices: Notices;
  revisits?: Revisits;
}

/** Admits the pages that the sitemaps list: as seeds if their sitemap is one, and else as if the seeds linked to them. */
export async function admitSitemaps(parts: SitemapParts): Promise<Sitemaps> {
  const { sitemaps = [], sitemapSeeds = [] } = parts.job;
  const named = (url: string): SitemapSource => ({ url, guessed: false });
  const seeds = sitemapSeeds.filter((url) => parts.scope.hostOf(url));
  const others = [...sitemaps.map(named), ...sourcesOf(parts.scope)].filter(({ url }) => !seeds.includes(url));
  const first = await admitListed(parts, seeds.map(named), 0);
  const second = await admitListed(parts, others, 1);
  const gaps = [...first.gaps, ...second.gaps];
  if (gaps.length === 0 && parts.frontier.pages.size === 0)
    gaps.push(...seeds.map((url) => `the sitemap ${url} lists no page of its own origin`));
  return {
    gaps: gaps.map((gap) => parts.scope.secrets.maskMessage(gap)),
    sources: new Map([...first.sources, ...second.sources]),
  };
}

async function admitListed(
  { job, scope, frontier, revisits, notices, discovery: context }: SitemapParts,
  sources: SitemapSource[],
  depth: number,
): Promise<Sitemaps> {
  const result: Sitemaps = { gaps: [], sources: new Map() };
  const foreign = new Map<string, number>();
  const leavesOut = includeGate(job.sitemapInclude ?? [], job.linearPatterns);
  const findings = readSitemaps(sources, {
    ...context,
    origins: [...scope.hosts.keys()],
    mapOrigins: job.mapOrigins,
    skipsAlternates: job.skipsSitemapAlternates,
    beforeRequest: async (url) => scope.hostOf(url)?.throttle.acquire(context.signal),
  });

  let admitted = 0;
  for await (const found of findings) {
    const listed = result.sources.get(found.source) ?? { keys: new Set<string>(), hasFailed: false };
    result.sources.set(found.source, listed);
    if (found.kind === 'page') {
      if (job.sitemapInclude?.length && leavesOut(toCandidate(new URL(found.url)))) continue;
      const url = sanitizeUrl(requestUrl(found.url), job.sanitize);
      const page = frontier.admit({ url, depth, foundOn: found.sitemap });
      if (page) listed.keys.add(page.key);
      if (found.modifiedAt !== undefined) revisits?.noteModified(url, found.modifiedAt);
      if (++admitted % SAVE_EVERY === 0) frontier.save();
    } else if (found.kind === 'foreign') {
      const { origin } = new URL(found.url);
      foreign.set(origin, (foreign.get(origin) ?? 0) + 1);
      listed.hasFailed ||= found.isSitemap;
    } else if (found.kind !== 'read') {
      listed.hasFailed = true;
      if (found.kind === 'refused') continue;
      const gap = `the sitemap ${found.sitemap} could not be read (${found.reason})`;
      // A staging site often declares the sitemap of production, which its runner may be unable to reach.
      if (URL.canParse(found.sitemap) && !scope.hostOf(found.sitemap)) notices.warn(`On another origin, ${gap}.`);
      else result.gaps.push(gap);
    }
  }
  frontier.save();

  const own = new URL(scope.rules.seeds.at(-1) ?? job.seeds[0] ?? '').origin;
  for (const [origin, count] of [...foreign].slice(0, 3)) {
    const entries = count === 1 ? '1 sitemap entry is' : `${count} sitemap entries are`;
    notices.warn(`${entries} on ${origin} and left out. If that is this site, add --map-origin ${origin}=${own}`);
  }
  return result;
}

function sourcesOf({ hosts, rules }: CrawlScope): SitemapSource[] {
  const declared = [...hosts.values()].flatMap(({ origin, sitemaps }) =>
    sitemaps.flatMap((url) => parseHttpUrl(url, origin) ?? []),
  );
  const folders = new Set([...[...hosts.keys()].map((origin) => `${origin}/`), ...rules.scopes]);
  const guesses = [...folders].map((folder) => `${folder}sitemap.xml`);
  const isBarred = (url: string): boolean => createUrlGate({ ...rules, seeds: [url] })(url)?.rule === 'robots';
  return [
    ...declared.map(({ href }) => ({ url: href, guessed: false })),
    ...guesses.filter((url) => !isBarred(url)).map((url) => ({ url, guessed: true })),
  ];
}
