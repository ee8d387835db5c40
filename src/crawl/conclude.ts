import { type Finalized, finalize } from '../finalize/finalize.ts';
import { foldersToProbe } from '../finalize/soft-404.ts';
import type { Evidence } from '../model/evidence.ts';
import { type HeldPage, type Plan, planChanges } from '../publish/plan.ts';
import { crawledUrl, gatherEvidence } from './evidence.ts';
import type { Run } from './run.ts';
import { shortfalls } from './walk.ts';

export interface Conclusion {
  final: Finalized;
  /** One for each target. */
  plans: Plan[];
  incompleteBecause: string[];
  /** The published URLs of the pages that were asked for directly. */
  withheld: string[];
}

export interface Holdings {
  /** What each target holds. */
  held: HeldPage[][];
  linksOf: (id: string) => readonly string[] | undefined;
  unreadableSitemaps: string[];
}

/** Plans for each target. Pages that failures kept the crawl from are asked for directly, and then it plans again. */
export async function conclude(
  run: Run,
  holdings: Holdings,
  signal: AbortSignal,
  stop: AbortSignal,
): Promise<Conclusion> {
  const first = await plan(run, holdings, signal);
  const isSiteUp = [...first.final.pages.values()].some(({ outcome }) => outcome?.kind === 'indexed');
  if (!isSiteUp || first.withheld.length === 0) return first;

  const known = run.frontier.pages.size;
  for (const url of first.withheld) run.frontier.admit({ url: crawledUrl(run, url), depth: 1 });
  if (run.frontier.pages.size === known) return first;
  await run.crawler.drain(stop);
  signal.throwIfAborted();
  return { ...(await plan(run, holdings, signal)), withheld: first.withheld };
}

async function plan(
  run: Run,
  { held, linksOf, unreadableSitemaps }: Holdings,
  signal: AbortSignal,
): Promise<Conclusion> {
  const { job, frontier, territory, store, naming } = run;
  const read = [...frontier.pages.values()].filter(({ text }) => text !== undefined);
  // A lone seed is kept whatever a made-up route looks like.
  const needsProbes = read.length > 1 || held.some((pages) => pages.length > 1);
  const probes = await run.probes.of(needsProbes ? foldersToProbe(read, territory.rules.scopes) : [], signal);

  const final = finalize({
    pages: frontier.pages,
    readingOf: (key) => store.reading(key),
    probes,
    rules: territory.rules,
    naming,
  });
  const evidence = gatherEvidence(run, final, held.flat());
  const doubted = doubtOutages(run, final, evidence);
  const incompleteBecause = [...shortfalls(run), ...unreadableSitemaps];
  const input = {
    evidence,
    complete: incompleteBecause.length === 0,
    linksOf: (id: string) => (doubted.has(id) ? undefined : linksOf(id)),
    forcePrune: job.forcePrune,
  };
  const plans = held.map((pages) => planChanges({ ...input, held: pages }));
  const withheld = new Set(plans.flatMap((each) => each.withheld.map(({ url }) => url)));
  return { final, plans, incompleteBecause, withheld: [...withheld] };
}

/** A site that shows one page at every address may be down for maintenance, and then its links are not all there. */
function doubtOutages({ job, naming }: Run, final: Finalized, evidence: Map<string, Evidence>): Set<string> {
  const doubted = new Set<string>();
  for (const origin of job.forcePrune ? [] : final.outages) {
    for (const key of final.pages.keys()) {
      const found = key.startsWith(`${origin}/`) ? evidence.get(naming.idOf(key)) : undefined;
      if (found?.kind !== 'read') continue;
      evidence.set(found.document.id, { ...found, partial: true });
      doubted.add(found.document.id);
    }
  }
  return doubted;
}
