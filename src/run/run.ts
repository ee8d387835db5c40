import { Crawler } from '../crawl/crawler.ts';
import { Frontier } from '../crawl/frontier/frontier.ts';
import { Seeds } from '../crawl/frontier/seeds.ts';
import { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { Recorder } from '../crawl/recorder.ts';
import { Revisits } from '../crawl/recrawl/revisits.ts';
import type { DiscoverContext } from '../discover/context.ts';
import { createExtractor } from '../extract/extractor.ts';
import { type LoadResult, PageLoader } from '../load/page-loader.ts';
import type { Parsers } from '../load/parsers.ts';
import { Probes } from '../load/probes.ts';
import { readingOptionsOf } from '../load/reading-options.ts';
import { PageCache } from '../load/shortcuts/page-cache.ts';
import { Shortcuts } from '../load/shortcuts/shortcuts.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import type { Capacity, Visitor } from '../model/visit.ts';
import { CookieJar } from '../net/cookie-jar.ts';
import { createHttpClient } from '../net/http-client.ts';
import type { Notices } from '../runtime/notices.ts';
import { sha256 } from '../runtime/sha256.ts';
import type { PublishedStore } from '../store/published-store.ts';
import { RunStore } from '../store/run-store.ts';
import { SitePages } from '../store/site-pages.ts';
import { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { localCapacity } from '../visit/capacity.ts';

/** The parts of one run, wired together. */
export interface Run {
  job: Job;
  notices: Notices;
  naming: Naming;
  discovery: DiscoverContext;
  store: RunStore;
  scope: CrawlScope;
  frontier: Frontier;
  seeds: Seeds;
  /** Reads a page by one path, past the frontier and the shortcuts. */
  loader: PageLoader;
  recorder: Recorder;
  crawler: Crawler;
  probes: Probes;
  /** Absent unless the job has `revisit`. */
  revisits?: Revisits;
}

export async function createDiscovery(job: Job, signal: AbortSignal): Promise<DiscoverContext> {
  const jar = await CookieJar.of(job.session?.cookies);
  const { timeoutMs, maxRetries } = job;
  return { client: createHttpClient(job), signal, timeoutMs, maxRetries, headersFor: (url) => jar.headersFor(url) };
}

/** What a run borrows. Its caller closes them. */
export interface Dependencies {
  visitor: Visitor;
  /** For a visitor that wraps the one that does the work. */
  capacity?: Capacity;
  parsers: Parsers;
  discovery: DiscoverContext;
  published: PublishedStore;
  notices: Notices;
}

export async function createRun(job: Job, dependencies: Dependencies): Promise<Run> {
  const {
    visitor,
    capacity = visitor.capacity ?? localCapacity(),
    parsers,
    discovery,
    published,
    notices,
  } = dependencies;
  const naming = new Naming(job);
  const scope = new CrawlScope(job, discovery, notices);
  const loader = new PageLoader(job, scope, visitor, await createExtractor(job), parsers);
  const store = openRunStore(job, notices);
  store.setFact('sites', JSON.stringify([...new Set(job.seeds.map((seed) => naming.siteOf(seed)))]));
  if (isSignedIn(job)) store.setFact('signed_in', '1');
  const frontier = new Frontier(store, scope, job);
  const seeds = new Seeds(job, scope, frontier, notices);
  const pages = new SitePages(published.db);
  const cache = new PageCache(job, pages, naming);
  const revisits = job.revisit && new Revisits({ job, pages, naming, cache }, { ...job.revisit, now: Date.now() });
  const recorder = new Recorder(job, frontier, naming, store, revisits);
  const shortcuts = new Shortcuts({
    job,
    loader,
    parsers,
    cache,
    client: discovery.client,
    capacity,
    backlog: () => crawler.backlog,
    onRevoke(urls, mismatch) {
      notices.info(`A shortcut read ${mismatch} differently from a full load. Reading ${urls.length} pages again.`);
      crawler.readAgain(urls);
    },
  });
  const onSeed = (url: string, read: LoadResult): Promise<void> => seeds.follow(url, read);
  const crawler: Crawler = new Crawler({
    job,
    scope,
    frontier,
    shortcuts,
    recorder,
    revisits,
    notices,
    capacity,
    onSeed,
  });
  const probes = new Probes(scope, loader, shortcuts);
  return {
    job,
    notices,
    naming,
    discovery,
    store,
    scope,
    frontier,
    seeds,
    loader,
    recorder,
    crawler,
    probes,
    revisits,
  };
}

/** A run is known by its seeds. It is resumed only under the options that its pages were read with. */
function openRunStore(job: Job, notices: Notices): RunStore {
  const identity = [job.seeds.map((seed) => urlKey(seed)).sort(), job.site, job.publicUrl, job.dryRun];
  const name = job.runName ?? sha256(JSON.stringify(identity)).slice(0, 16);
  const options = JSON.stringify({ ...readingOptionsOf(job), mapOrigins: job.mapOrigins, sanitize: job.sanitize });

  let store = new RunStore(job.dataDir, name, job.resume);
  const before = store.fact('options');
  if (job.resume && before === undefined)
    notices.info('There is no unfinished crawl of these seeds, so this one starts afresh.');
  if (before !== undefined && before !== options) {
    notices.warn('The unfinished crawl read its pages with other options, so this one starts afresh.');
    store.close();
    store = new RunStore(job.dataDir, name, false);
  }
  store.setFact('options', options);
  return store;
}
