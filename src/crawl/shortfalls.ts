import { formatCount } from '../model/count.ts';
import type { Bounds } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import type { SkipRule } from '../model/outcome.ts';
import { type Caps, capName } from './caps.ts';
import type { Frontier } from './frontier/frontier.ts';

/** The caps of the job that kept the crawl from pages that are still linked, one phrase for each. */
export function capsHit(bounds: Bounds, caps: Caps, frontier: Frontier): string[] {
  const left = (count: number): string => `with ${formatCount(count, 'URL')} left`;
  const spent = [...frontier.queuedByOrigin()].filter(([origin, queued]) => caps.isSpent(origin) && queued > 0);
  const queued = spent.reduce((rest, [, count]) => rest - count, frontier.queued);
  const budget = `${capName(bounds, 'budget')} ${bounds.budget}`;
  return [
    queued > 0 && `${caps.met ?? capName(bounds, 'maxTime')} stopped it ${left(queued)}`,
    ...spent.map(([origin, count]) => `${budget} stopped it on ${origin} ${left(count)}`),
    hasSkipped(frontier, 'max-depth') && `${capName(bounds, 'maxDepth')} kept it from deeper pages`,
  ].filter((cause) => cause !== false);
}

/** The same for the limits that no option lifts. `unreachable` are the origins whose robots.txt could not be read. */
export function limitsHit(frontier: Frontier, hasDroppedLinks: boolean, unreachable: Iterable<string>): string[] {
  return [
    hasSkipped(frontier, 'trap') && 'some URLs looked like a trap and were left out',
    hasDroppedLinks && `a page has more than ${LIMITS.linksPerPage} links`,
    ...Array.from(unreachable, (origin) => `${origin} could not be crawled`),
  ].filter((cause) => cause !== false);
}

function hasSkipped(frontier: Frontier, rule: SkipRule): boolean {
  return [...frontier.pages.values()].some(({ outcome }) => outcome?.kind === 'skipped' && outcome.rule === rule);
}
