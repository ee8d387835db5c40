import { LIMITS } from '../model/limits.ts';
import type { SkipRule } from '../model/outcome.ts';
import type { Run } from './run.ts';

/** The caps of the job that kept the crawl from pages that are still linked, one phrase for each. */
export function capsHit(run: Run): string[] {
  const { queued } = run.frontier;
  const left = queued === 1 ? '1 URL' : `${queued} URLs`;
  return [
    queued > 0 && `${run.crawler.cap ?? '--max-time'} stopped it with ${left} left`,
    hasSkipped(run, 'max-depth') && '--max-depth kept it from deeper pages',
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
