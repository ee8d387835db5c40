import type { DiscoverContext } from '../discover/context.ts';
import { createExtractor } from '../extract/extractor.ts';
import { sha256 } from '../finalize/hash.ts';
import { Naming } from '../finalize/naming.ts';
import { urlKey } from '../gates/normalize.ts';
import type { Job } from '../model/job.ts';
import type { Visitor } from '../model/visit.ts';
import { CookieJar } from '../net/cookie-jar.ts';
import { createHttpClient } from '../net/http-client.ts';
import { RunStore } from '../store/run-store.ts';
import { Crawler } from './crawler.ts';
import { Frontier } from './frontier.ts';
import type { Notices } from './notices.ts';
import { PageReader } from './page-reader.ts';
import { Probes } from './probes.ts';
import { Recorder } from './recorder.ts';
import { Seeds } from './seeds.ts';
import { Territory } from './territory.ts';

/** The parts of one run, wired together. */
export interface Run {
  job: Job;
  notices: Notices;
  naming: Naming;
  discovery: DiscoverContext;
  store: RunStore;
  territory: Territory;
  frontier: Frontier;
  seeds: Seeds;
  recorder: Recorder;
  crawler: Crawler;
  probes: Probes;
}

export async function createDiscovery(job: Job, signal: AbortSignal): Promise<DiscoverContext> {
  const jar = await CookieJar.of(job.session?.cookies);
  const { timeoutMs, maxRetries } = job;
  return { client: createHttpClient(job), signal, timeoutMs, maxRetries, headersFor: (url) => jar.headersFor(url) };
}

export async function createRun(
  job: Job,
  visitor: Visitor,
  discovery: DiscoverContext,
  notices: Notices,
): Promise<Run> {
  const naming = new Naming(job);
  const territory = new Territory(job, discovery, notices);
  const reader = new PageReader(job, territory, visitor, await createExtractor(job));
  const store = openRunStore(job, notices);
  const frontier = new Frontier(store, territory, job.maxDepth);
  const seeds = new Seeds(job, territory, frontier, notices);
  const recorder = new Recorder(job, frontier, naming);
  const crawler = new Crawler({
    job,
    territory,
    frontier,
    reader,
    recorder,
    notices,
    onSeed: (url, read) => seeds.follow(url, read),
  });
  return {
    job,
    notices,
    naming,
    discovery,
    store,
    territory,
    frontier,
    seeds,
    recorder,
    crawler,
    probes: new Probes(territory, reader),
  };
}

/** A run is known by its seeds. It is resumed only under the options that its pages were read with. */
function openRunStore(job: Job, notices: Notices): RunStore {
  const name = sha256(
    JSON.stringify([job.seeds.map((seed) => urlKey(seed)).sort(), job.site, job.publicUrl, job.dryRun]),
  ).slice(0, 16);
  const { render, waitFor, content, remove, explore, block, blockTelemetry, ignoreRobots, mapOrigins } = job;
  const options = JSON.stringify([
    render,
    waitFor,
    content,
    remove,
    explore,
    block,
    blockTelemetry,
    ignoreRobots,
    mapOrigins,
  ]);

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
