import { isSignedIn } from '../model/job.ts';
import { capName } from './caps.ts';
import { admitSitemaps } from './frontier/sitemaps.ts';
import type { Run } from './run.ts';
import { unlessStopped } from './stops.ts';

const MOST_LISTED = 20;

/** Visits the seeds, then all that their links and the sitemaps lead to. Says which of those could not be read. */
export async function walk(run: Run, stop: AbortSignal): Promise<string[]> {
  const { job, seeds, territory, frontier, crawler, recorder, notices, discovery } = run;
  const recalled = frontier.recall();
  await unlessStopped(stop, seeds.plant());
  if (stop.aborted) return [`${capName(job, 'maxTime')} stopped it before robots.txt was read`];

  // Also when resuming: the seeds settle the scope, and their cookies are never stored.
  await crawler.drain(stop, 0);
  const wasRead = [...frontier.pages.values()].some(({ text }) => text !== undefined);
  if (!wasRead && territory.hosts.size > 0 && [...territory.hosts.values()].every(({ pace }) => pace.isTurnedAway)) {
    return ['the site asks to be left alone for now'];
  }

  const visited = frontier.restore(recalled);
  crawler.takeOver(visited);
  recorder.ranker.recall(visited);
  const resumed = visited.length;
  if (resumed > 0)
    notices.info(`Resuming: ${resumed === 1 ? '1 page has' : `${resumed} pages have`} been visited already.`);

  const unreadable = await unlessStopped(stop, admitSitemaps(run, discovery));
  await crawler.drain(stop);
  if (isSignedIn(job)) listActions(run);
  const gaps = unreadable ?? [
    `${crawler.caps.met ?? capName(job, 'maxTime')} stopped it before the sitemaps were read`,
  ];
  return gaps.map((gap) => territory.secrets.maskMessage(gap));
}

/** A page that was taken for an action by mistake would otherwise be missed in silence. */
function listActions({ frontier, notices }: Run): void {
  const lines = [...frontier.pages.values()].flatMap(({ url, outcome }) =>
    outcome?.kind === 'skipped' && ['action', 'sign-out'].includes(outcome.rule) ? `${url}: ${outcome.reason}` : [],
  );
  if (lines.length === 0) return;
  const more = lines.length > MOST_LISTED ? [`… and ${lines.length - MOST_LISTED} more`] : [];
  const heading = 'Links that were not followed, since they may change something (a seed always is):';
  notices.info([heading, ...lines.slice(0, MOST_LISTED), ...more].join('\n'));
}
