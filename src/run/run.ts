import { Login } from '../auth/login.ts';
import { Crawler } from '../crawl/crawler.ts';
import { Frontier } from '../crawl/frontier/frontier.ts';
import { Seeds } from '../crawl/frontier/seeds.ts';
import { CrawlScope } from '../crawl/hosts/crawl-scope.ts';
import { Recorder } from '../crawl/recorder.ts';
import { Revisits } from '../crawl/recrawl/revisits.ts';
import type { DiscoverContext } from '../discover/context.ts';
import { createExtractor } from '../extract/extractor.ts';
import { PageLoader } from '../load/page-loader.ts';
import { Parsers } from '../load/parsers.ts';
import { Probes } from '../load/probes.ts';
import { readingOptionsOf } from '../load/reading-options.ts';
import { withoutSessionIds } from '../load/session-id-visitor.ts';
import { PageCache } from '../load/shortcuts/page-cache.ts';
import { Shortcuts } from '../load/shortcuts/shortcuts.ts';
import { isSignedIn, type Job } from '../model/job.ts';
import type { Visitor } from '../model/visit.ts';
import { Fetcher } from '../net/fetcher.ts';
import { Coverage } from '../publish/coverage.ts';
import type { Notices } from '../runtime/notices.ts';
import { sha256 } from '../runtime/sha256.ts';
import { CachedPages } from '../store/cached-pages.ts';
import type { PublishedStore } from '../store/published-store.ts';
import { Readings } from '../store/readings.ts';
import { RunStore } from '../store/run-store.ts';
import { Naming } from '../url/naming.ts';
import { urlKey } from '../url/normalize.ts';
import { localCapacity } from '../visit/capacity.ts';
import type { RunContext } from './context.ts';
import { RunDigests } from './digests.ts';

/** What it takes to load single pages. */
export interface Loading {
  discovery: DiscoverContext;
  parsers: Parsers;
  scope: CrawlScope;
  /** Loads a page by one path, past the frontier and the shortcuts. */
  loader: PageLoader;
}

/** The parts of one run, wired together. Only this folder sees them all. */
export interface Run extends RunContext, Loading {
  naming: Naming;
  published: PublishedStore;
  store: RunStore;
  readings: Readings;
  digests: RunDigests;
  frontier: Frontier;
  seeds: Seeds;
  recorder: Recorder;
  crawler: Crawler;
  probes: Probes;
  /** Absent unless the job has `revisit`. */
  revisits?: Revisits;
  /** As the scope stands now. */
  coverage: () => Coverage;
}

/** `observe` wraps the visitor, and so sees each visit as the crawl does. */
export async function openLoading(
  context: RunContext,
  visitor: Visitor,
  observe: (visitor: Visitor) => Visitor = (same) => same,
): Promise<Loading> {
  const { job, credentials, secrets, notices, stops, hold } = context;
  const { timeoutMs, maxRetries } = job;
  const login = (job.session ?? job.login) === undefined ? undefined : new Login(job, secrets, notices, stops.visits);
  const discovery: DiscoverContext = {
    client: hold(new Fetcher(job)),
    signal: stops.visits,
    timeoutMs,
    maxRetries,
    // robots.txt, sitemaps and files are behind the same login as the pages.
    headersFor: (url) => login?.headersFor(url) ?? {},
  };
  const parsers = hold(new Parsers(job));
  const scope = new CrawlScope(job, { credentials, secrets, login }, discovery, notices);
  return {
    discovery,
    parsers,
    scope,
    loader: new PageLoader(job, scope, observe(withoutSessionIds(visitor, job)), await createExtractor(job), parsers),
  };
}

export async function openRun(
  context: RunContext,
  visitor: Visitor,
  published: PublishedStore,
  observe?: (visitor: Visitor) => Visitor,
): Promise<Run> {
  const { job, notices, hold } = context;
  const loading = await openLoading(context, visitor, observe);
  const { scope, loader, parsers, discovery } = loading;
  const capacity = visitor.capacity ?? localCapacity();
  const naming = new Naming(job);
  const store = hold(openRunStore(job, notices));
  store.setFact('sites', JSON.stringify([...new Set(job.seeds.map((seed) => naming.siteOf(seed)))]));
  if (isSignedIn(job)) store.setFact('signed_in', '1');

  const frontier = new Frontier(store, scope, job);
  const seeds = new Seeds(job, scope, frontier, notices);
  const cachedPages = new CachedPages(published.db);
  const cache = new PageCache(job, cachedPages, naming);
  const readings = new Readings(store, cachedPages);
  const revisits = job.revisit && new Revisits(cache, { ...job.revisit, now: Date.now() });
  const recorder = new Recorder({ job, frontier, naming, store, readings, cache, revisits });
  const shortcuts = new Shortcuts({
    job,
    loader,
    parsers,
    cache,
    client: discovery.client,
    login: scope.login,
    capacity,
    backlog: () => crawler.backlog,
    onRevoke(urls, mismatch) {
      notices.info(`A shortcut read ${mismatch} differently from a full load. Reading ${urls.length} pages again.`);
      crawler.revoke(urls);
    },
  });
  const crawler: Crawler = new Crawler({
    job,
    scope,
    frontier,
    seeds,
    shortcuts,
    recorder,
    revisits,
    notices,
    capacity,
  });
  const probes = new Probes(scope, loader, { revalidator: shortcuts.revalidator, cache });
  const coverage = (): Coverage =>
    new Coverage(naming, context.secrets.maskRules(scope.rules), [...scope.hosts.keys()]);
  return {
    ...context,
    ...loading,
    naming,
    published,
    store,
    readings,
    digests: new RunDigests(frontier.pages, readings),
    frontier,
    seeds,
    recorder,
    crawler,
    probes,
    revisits,
    coverage,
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
