import { withStepSelectors } from '../export/pipelines/selectors.ts';
import { openVisitor } from '../load/open-visitor.ts';
import type { RunControls } from '../model/events.ts';
import type { Job } from '../model/job.ts';
import type { CrawlResult } from '../model/result.ts';
import { openPublishedStore } from '../store/published-store.ts';
import { withContext } from './context.ts';
import { Planner } from './planner.ts';
import { applyPlans, connectTargets, withResumeAdvice } from './publish.ts';
import { openRun } from './run.ts';
import { SecondLook } from './second-look.ts';
import { SiteLocks } from './site-locks.ts';
import { endRun, summarize } from './summarize.ts';
import { revisitLostReadings, walk } from './walk.ts';

/** Crawls a job's seeds and brings every target in step with what was found. */
export function runCrawl(given: Job, controls: RunControls = {}): Promise<CrawlResult> {
  return withContext(withStepSelectors(given), controls, async (context) => {
    const { job, notices, stops, hold } = context;
    const startedAt = performance.now();
    const locks = hold(new SiteLocks(job));
    locks.cover(job.seeds);
    const published = hold(openPublishedStore(job.dataDir));
    const { targets, deliveries } = await connectTargets(context, published);
    const run = await openRun(context, hold(await openVisitor(job, notices, stops.run)), published);

    const sitemaps = await walk(run);
    // Publishing is when memory peaks.
    await run.parsers.close();
    if (locks.cover(run.scope.hosts.keys())) await revisitLostReadings(run);

    const indexed = await withResumeAdvice(job, async () => {
      const look = new SecondLook(run, sitemaps);
      const planner = new Planner(run, targets, locks.sites);
      let plans = await planner.plan(look);
      while (await look.settle(plans)) plans = await planner.plan(look);
      return applyPlans(run, plans, summarize(run, plans));
    });

    const summary = (await deliveries?.finish(indexed, run.coverage(), published, locks.sites)) ?? indexed;
    return { ...endRun(run, summary), sites: locks.sites, durationMs: performance.now() - startedAt };
  });
}
