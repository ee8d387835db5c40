import { Stops } from '../crawl/stops.ts';
import { withStepSelectors } from '../export/pipelines/selectors.ts';
import { openVisitor } from '../load/open-visitor.ts';
import { Parsers } from '../load/parsers.ts';
import { RenderCrawlError } from '../model/errors.ts';
import type { RunControls } from '../model/events.ts';
import type { Job } from '../model/job.ts';
import type { CrawlResult } from '../model/result.ts';
import { Notices } from '../runtime/notices.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';
import { connectRemotes, publishRun } from './publish.ts';
import { Resources } from './resources.ts';
import { createDiscovery, createRun, type Run } from './run.ts';
import { SiteLocks } from './site-locks.ts';
import { walk } from './walk.ts';

/** Crawls a job's seeds and brings every target in step with what was found. */
export async function runCrawl(given: Job, { signal, onEvent }: RunControls = {}): Promise<CrawlResult> {
  signal?.throwIfAborted();
  const job = withStepSelectors(given);
  const startedAt = performance.now();
  const resources = new Resources();
  const stops = resources.hold(new Stops(job, signal));
  const notices = new Notices((event) => {
    stops.watch(event);
    onEvent?.(event);
  });

  try {
    const locks = resources.hold(new SiteLocks(job));
    locks.cover(job.seeds);
    const published = resources.hold(openPublishedStore(job.dataDir));
    const { remotes, deliveries } = await connectRemotes(job, stops.run, notices);

    const visitor = resources.hold(await openVisitor(job, notices, stops.run));
    const discovery = await createDiscovery(job, stops.visits);
    resources.hold(discovery.client);
    const parsers = resources.hold(new Parsers(job));
    const run = await createRun(job, { visitor, parsers, discovery, published, notices });
    resources.hold(run.store);

    notices.emit({ type: 'phase', phase: 'crawling' });
    const sitemaps = await walk(run, stops.visits);
    stops.run.throwIfAborted();
    // Publishing is when memory peaks.
    await parsers.close();

    locks.cover(run.scope.hosts.keys());
    const { sites } = locks;
    const indexed = await publishRun({ run, stops, sitemaps }, { published, remotes, sites }).catch(
      (error: unknown) => {
        throw withResumeAdvice(error, job);
      },
    );
    const summary = (await deliveries?.finish(indexed, run, published, sites)) ?? indexed;
    if (!isWorthResuming(run, summary.status)) run.store.discard();
    const { 'not-due': notDue, ...paths } = run.crawler.paths;
    return { ...summary, sites, paths, ...(job.revisit && { notDue }), durationMs: performance.now() - startedAt };
  } catch (error) {
    throw stops.run.aborted ? stops.run.reason : asStoreError(error, job.dataDir);
  } finally {
    await resources.close();
  }
}

function withResumeAdvice(error: unknown, { dryRun }: Job): unknown {
  if (dryRun || !(error instanceof RenderCrawlError) || error.code !== 'index') return error;
  const advice = 'The crawl is saved: the same command with --resume publishes it without crawling again.';
  return new RenderCrawlError('index', `${error.message} ${advice}`);
}

/** Past a cap, with `--force-prune` after a refusal, or once a site that was down for the resumed run is back. */
function isWorthResuming({ job, frontier }: Run, status: CrawlResult['status']): boolean {
  if (job.dryRun) return false;
  return frontier.queued > 0 || status === 'refused' || (status === 'nothing-indexed' && job.resume);
}
