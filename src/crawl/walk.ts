import { LIMITS } from '../model/limits.ts';
import type { Run } from './run.ts';
import { admitSitemaps } from './sitemaps.ts';

/** Visits the seeds, then all that their links and the sitemaps lead to. Says which sitemaps could not be read. */
export async function walk(run: Run, stop: AbortSignal): Promise<string[]> {
  const { seeds, frontier, crawler, notices, discovery } = run;
  const recalled = frontier.recall();
  await seeds.plant();
  // Also when resuming: the seeds settle the scope, and their cookies are never stored.
  await crawler.drain(stop, 0);
  const resumed = frontier.restore(recalled);
  crawler.takeOver(resumed);
  if (resumed > 0) notices.info(`Resuming: ${resumed} pages have been visited already.`);

  const unreadable = await admitSitemaps(run, { ...discovery, signal: stop }).catch((error: unknown) => {
    if (!stop.aborted) throw error;
    return ['the crawl stopped before the sitemaps were read'];
  });
  await crawler.drain(stop);
  return unreadable;
}

/** Why the crawl may have missed pages that are still linked, one phrase for each cause. */
export function shortfalls({ frontier, crawler, seeds, recorder }: Run): string[] {
  const rules = new Set(
    [...frontier.pages.values()].map(({ outcome }) => (outcome?.kind === 'skipped' ? outcome.rule : undefined)),
  );
  const causes = [
    frontier.queued > 0 && `${crawler.cap ?? '--max-time'} stopped it with ${frontier.queued} URLs left`,
    rules.has('max-depth') && '--max-depth kept it from deeper pages',
    rules.has('trap') && 'some URLs looked like a trap and were left out',
    recorder.droppedLinks && `a page has more than ${LIMITS.linksPerPage} links`,
    ...[...seeds.unreachable].map((origin) => `${origin} could not be crawled`),
  ];
  return causes.filter((cause) => cause !== false);
}
