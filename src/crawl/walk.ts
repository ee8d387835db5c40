import type { Run } from './run.ts';
import { admitSitemaps } from './sitemaps.ts';
import { unlessStopped } from './stops.ts';

/** Visits the seeds, then all that their links and the sitemaps lead to. Says which of those could not be read. */
export async function walk(run: Run, stop: AbortSignal): Promise<string[]> {
  const { seeds, territory, frontier, crawler, notices, discovery } = run;
  const recalled = frontier.recall();
  await unlessStopped(stop, seeds.plant());
  if (stop.aborted) return ['--max-time stopped it before robots.txt was read'];

  // Also when resuming: the seeds settle the scope, and their cookies are never stored.
  await crawler.drain(stop, 0);
  const wasRead = [...frontier.pages.values()].some(({ text }) => text !== undefined);
  if (!wasRead && territory.hosts.size > 0 && [...territory.hosts.values()].every(({ pace }) => pace.isTurnedAway)) {
    return ['the site asks to be left alone for now'];
  }

  const resumed = frontier.restore(recalled);
  crawler.takeOver(resumed);
  if (resumed > 0)
    notices.info(`Resuming: ${resumed === 1 ? '1 page has' : `${resumed} pages have`} been visited already.`);

  const unreadable = await unlessStopped(stop, admitSitemaps(run, discovery));
  await crawler.drain(stop);
  return unreadable ?? [`${crawler.cap ?? '--max-time'} stopped it before the sitemaps were read`];
}
