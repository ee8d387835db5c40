import { setMaxListeners } from 'node:events';
import { Naming } from '../finalize/naming.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import type { Job } from '../model/job.ts';
import type { CrawlResult } from '../model/result.ts';
import { embeddedTarget } from '../publish/embedded-target.ts';
import { connectMeili } from '../publish/meili-target.ts';
import type { Target } from '../publish/target.ts';
import { openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { lockSites } from '../store/site-lock.ts';
import { SitePages } from '../store/site-pages.ts';
import { asStoreError } from '../store/store-error.ts';
import { createLocalVisitor } from '../visit/local-visitor.ts';
import { conclude } from './conclude.ts';
import { storedLinks, storeLinks } from './link-graph.ts';
import { Notices } from './notices.ts';
import { createDiscovery, createRun, type Run } from './run.ts';
import { summarize } from './summarize.ts';
import { walk } from './walk.ts';

/** Crawls a job's seeds and brings every target in step with what was found. */
export async function runCrawl(job: Job, controls: RunControls = {}): Promise<CrawlResult> {
  const startedAt = performance.now();
  const notices = new Notices(controls.onEvent);
  const signal = AbortSignal.any(controls.signal ? [controls.signal] : []);
  setMaxListeners(0, signal);
  const cleanups: (() => unknown)[] = [];
  const hold = <T>(resource: T, release: (resource: T) => unknown): T => {
    cleanups.unshift(() => release(resource));
    return resource;
  };

  try {
    signal.throwIfAborted();
    const naming = new Naming(job);
    const locked = new Set<string>();
    const lock = (urls: string[]): string[] => {
      const sites = new Set(urls.map((url) => naming.siteOf(url)).filter((site) => !locked.has(site)));
      hold(lockSites(job.dataDir, [...sites]), (locks) => locks.release());
      for (const site of sites) locked.add(site);
      return [...locked];
    };
    lock(job.seeds);
    const published = hold(openPublishedStore(job.dataDir), (store) => store.close());
    const remotes = await connectRemotes(job, signal, notices);

    const visitor = hold(
      createLocalVisitor(job, (message) => notices.warn(message)),
      (held) => held.close(),
    );
    const discovery = hold(await createDiscovery(job, signal), ({ client }) => client.close());
    const run = hold(await createRun(job, visitor, discovery, notices), ({ store }) => store.close());

    notices.emit({ type: 'phase', phase: 'crawling' });
    const stop = job.maxTimeMs === undefined ? signal : AbortSignal.any([signal, timeLimit(job.maxTimeMs, cleanups)]);
    const unreadableSitemaps = await walk(run, stop);
    signal.throwIfAborted();

    // A seed may have moved to its `www` form, which is a site of its own.
    const sites = lock([...run.territory.hosts.keys()]);
    const summary = await publish(run, { published, remotes, sites, unreadableSitemaps }, signal, stop);
    return { ...summary, sites, paths: run.crawler.paths, durationMs: performance.now() - startedAt };
  } catch (error) {
    throw signal.aborted ? signal.reason : asStoreError(error, job.dataDir);
  } finally {
    for (const cleanup of cleanups) await Promise.allSettled([(async () => cleanup())()]);
  }
}

interface Destinations {
  published: PublishedStore;
  remotes: Target[];
  sites: string[];
  unreadableSitemaps: string[];
}

async function publish(
  run: Run,
  { published, remotes, sites, unreadableSitemaps }: Destinations,
  signal: AbortSignal,
  stop: AbortSignal,
): Promise<ReturnType<typeof summarize>> {
  const pages = new SitePages(published.db);
  let alongside = (): void => {};
  // The embedded index goes last: it cannot fail halfway, and so stays as it was if a remote one does.
  const targets = [...remotes, embeddedTarget(published, () => alongside())];
  const held = await Promise.all(targets.map((target) => target.list(sites)));
  const conclusion = await conclude(
    run,
    { held, linksOf: storedLinks(pages, sites), unreadableSitemaps },
    signal,
    stop,
  );
  const { final, plans, withheld } = conclusion;
  const summary = summarize(
    conclusion,
    targets.map(({ name }) => name),
    run.job.dryRun,
  );

  if (summary.status === 'published') {
    run.notices.emit({ type: 'phase', phase: 'publishing' });
    const keys = new Map(
      [...final.pages.values()].flatMap(({ key, text }) => (text ? [[run.naming.idOf(key), key]] : [])),
    );
    for (const [index, plan] of plans.entries()) {
      alongside = () => storeLinks(run, pages, { final, plan, sites, complete: summary.complete, withheld });
      await targets[index]?.apply(plan, (id) => final.documentOf(keys.get(id) ?? id), signal);
    }
  }
  // What is left is worth resuming: past a cap, or with --force-prune after a refusal.
  if (run.job.dryRun || (summary.status !== 'refused' && run.frontier.queued === 0)) run.store.discard();
  return summary;
}

async function connectRemotes({ meili, dryRun }: Job, signal: AbortSignal, notices: Notices): Promise<Target[]> {
  const remote = await (meili && connectMeili(meili, { dryRun, signal }))?.catch((error: unknown) => {
    if (meili?.optional && error instanceof RenderCrawlError) return undefined;
    throw error;
  });
  notices.info(`Documents go to the embedded index${remote ? ` and to ${remote.name}` : ''}.`);
  return remote ? [remote] : [];
}

function timeLimit(ms: number, cleanups: (() => unknown)[]): AbortSignal {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), ms);
  cleanups.push(() => clearTimeout(timer));
  return limit.signal;
}
