import { capName } from '../crawl/caps.ts';
import { admitSitemaps, type Sitemaps } from '../crawl/frontier/sitemaps.ts';
import { unlessStopped } from '../crawl/stops.ts';
import { isSignedIn } from '../model/job.ts';
import type { Run } from './run.ts';

const MAX_LISTED = 20;

/** Visits the seeds, then all that their links and the sitemaps lead to. */
export async function walk(run: Run): Promise<Sitemaps> {
  const { job, seeds, scope, frontier, crawler, recorder, notices } = run;
  const stop = run.stops.visits;
  notices.emit({ type: 'phase', phase: 'crawling' });
  const saved = frontier.saved((page) => recorder.hasLostReading(page));
  await unlessStopped(stop, seeds.admit());
  run.stops.run.throwIfAborted();
  // Saved at once, so that `serve` can show the run before its first page is read.
  frontier.save();
  if (stop.aborted) return unread(`${capName(job, 'maxTime')} stopped it before robots.txt was read`);

  // Also when resuming: the seeds settle the scope, and their cookies are never stored.
  await crawler.drain(stop, 0);
  const wasRead = [...frontier.pages.values()].some(({ text }) => text !== undefined);
  if (!wasRead && scope.hosts.size > 0 && [...scope.hosts.values()].every(({ throttle }) => throttle.isBlocked)) {
    return unread('the site asks to be left alone for now');
  }

  const visited = frontier.restore(saved);
  crawler.countVisited(visited);
  recorder.resume(visited);
  const resumed = visited.length;
  if (resumed > 0)
    notices.info(`Resuming: ${resumed === 1 ? '1 page has' : `${resumed} pages have`} been visited already.`);

  const sitemaps =
    (await unlessStopped(stop, admitSitemaps(run))) ??
    unread(`${crawler.caps.met ?? capName(job, 'maxTime')} stopped it before the sitemaps were read`);
  await crawler.drain(stop);
  if (job.maxRetries > 0) await completeReadings(run, stop);
  run.stops.run.throwIfAborted();
  if (isSignedIn(job)) listActions(run);
  return sitemaps;
}

/**
 * Visits again the pages whose cached readings have gone. A site that a seed has moved to is locked only after the walk,
 * and until then another run may have replaced its cache.
 */
export async function revisitLostReadings({ frontier, recorder, crawler, stops }: Run): Promise<void> {
  const lost = [...frontier.pages.values()].filter((page) => recorder.hasLostReading(page));
  crawler.revoke(lost.map(({ url }) => url));
  await crawler.drain(stops.visits);
}

function unread(gap: string): Sitemaps {
  return { gaps: [gap], sources: new Map() };
}

/** Of the pages that were read while one request was open, one is loaded again. If it gains by that, all are. */
async function completeReadings({ job, crawler, frontier }: Run, stop: AbortSignal): Promise<void> {
  for (const { pages, minWaitMs } of crawler.slowRequests.incomplete(frontier.pages.values(), job.timeoutMs)) {
    const [trial, ...rest] = pages;
    if (!trial || stop.aborted) return;
    const lengthBefore = trial.text?.length ?? 0;
    crawler.lookAgain([trial], minWaitMs);
    await crawler.drain(stop);
    if ((trial.text?.length ?? 0) <= lengthBefore) continue;
    crawler.lookAgain(rest, minWaitMs);
    await crawler.drain(stop);
  }
}

/** A page that was taken for an action by mistake would otherwise be missed in silence. */
function listActions({ frontier, notices }: Run): void {
  const lines = [...frontier.pages.values()].flatMap(({ url, outcome }) =>
    outcome?.kind === 'skipped' && ['action', 'sign-out'].includes(outcome.rule) ? `${url}: ${outcome.reason}` : [],
  );
  if (lines.length === 0) return;
  const more = lines.length > MAX_LISTED ? [`… and ${lines.length - MAX_LISTED} more`] : [];
  const heading = 'Links that were not followed, since they may change something. To visit one, make it a seed:';
  notices.info([heading, ...lines.slice(0, MAX_LISTED), ...more].join('\n'));
}
