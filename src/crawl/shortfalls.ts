import { formatCount } from '../model/count.ts';
import { LIMITS } from '../model/limits.ts';
import type { SkipRule } from '../model/outcome.ts';
import type { Run } from '../run/run.ts';
import { capName } from './caps.ts';

/** The caps of the job that kept the crawl from pages that are still linked, one phrase for each. */
export function capsHit(run: Run): string[] {
  const { job, frontier, crawler, scope } = run;
  const left = (count: number): string => `with ${formatCount(count, 'URL')} left`;
  const spent = [...scope.hosts.keys()].filter(
    (origin) => crawler.caps.isSpent(origin) && frontier.queuedOn(origin) > 0,
  );
  const queued = spent.reduce((rest, origin) => rest - frontier.queuedOn(origin), frontier.queued);
  const budget = `${capName(job, 'budget')} ${job.budget}`;
  return [
    queued > 0 && `${crawler.caps.met ?? capName(job, 'maxTime')} stopped it ${left(queued)}`,
    ...spent.map((origin) => `${budget} stopped it on ${origin} ${left(frontier.queuedOn(origin))}`),
    hasSkipped(run, 'max-depth') && `${capName(job, 'maxDepth')} kept it from deeper pages`,
  ].filter((cause) => cause !== false);
}

/** What else did, which no option lifts. */
export function limitsHit(run: Run): string[] {
  return [
    hasSkipped(run, 'trap') && 'some URLs looked like a trap and were left out',
    run.recorder.droppedLinks && `a page has more than ${LIMITS.linksPerPage} links`,
    ...[...run.seeds.unreachable].map((origin) => `${origin} could not be crawled`),
  ].filter((cause) => cause !== false);
}

function hasSkipped({ frontier }: Run, rule: SkipRule): boolean {
  return [...frontier.pages.values()].some(({ outcome }) => outcome?.kind === 'skipped' && outcome.rule === rule);
}
