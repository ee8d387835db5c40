import { type Finalized, finalize } from '../../finalize/finalize.ts';
import type { Naming } from '../../finalize/naming.ts';
import { foldersToProbe } from '../../finalize/soft-404.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type HeldPage, type Plan, type PlanInput, planChanges } from '../../publish/plan.ts';
import type { Target } from '../../publish/target.ts';
import { capName } from '../caps.ts';
import type { Run } from '../run.ts';
import { type Stops, unlessStopped } from '../stops.ts';
import { crawledUrl, gatherEvidence } from './evidence.ts';
import { capsHit, limitsHit } from './shortfalls.ts';
import { spotCheck } from './spot-check.ts';

/** A run that has visited all that it could reach. */
export interface Walked {
  run: Run;
  stops: Stops;
  /** The sources of URLs that could not be read, one phrase for each. */
  gaps: string[];
}

export interface Holdings {
  /** What each target holds. */
  held: HeldPage[][];
  /** For each target, which pages it takes. */
  wishes: Target['wants'][];
  linksOf: (id: string) => readonly string[] | undefined;
}

export interface Conclusion {
  final: Finalized;
  /** One for each target. */
  plans: Plan[];
  incompleteBecause: string[];
  /** The published URLs of the pages that failures or limits kept the crawl from. */
  withheld: string[];
}

/** Plans for each target. Pages that failures kept the crawl from are asked for directly, and then it plans again. */
export async function conclude(walked: Walked, holdings: Holdings): Promise<Conclusion> {
  const { run, stops } = walked;
  const first = await plan(walked, holdings);
  const isSiteUp = [...first.final.pages.values()].some(({ outcome }) => outcome?.kind === 'indexed');
  if (!isSiteUp || stops.visits.aborted) return first;

  const known = run.frontier.pages.size;
  for (const url of first.withheld) run.frontier.admit({ url: crawledUrl(run, url), depth: 1 });
  if (run.frontier.pages.size === known) return first;
  await run.crawler.drain(stops.visits);
  return { ...(await plan(walked, holdings)), withheld: first.withheld };
}

async function plan({ run, stops, gaps }: Walked, { held, wishes, linksOf }: Holdings): Promise<Conclusion> {
  const { job, frontier, territory, store, naming } = run;
  const read = [...frontier.pages.values()].filter(({ text }) => text !== undefined);
  // A lone seed is kept whatever a made-up route looks like.
  const needsProbes = read.length > 1 || held.some((pages) => pages.length > 1);
  const folders = needsProbes ? foldersToProbe(read, territory.rules.scopes) : [];
  const probes = await unlessStopped(stops.probes, run.probes.of(folders, stops.probes));
  stops.run.throwIfAborted();

  const final = finalize({
    pages: frontier.pages,
    readingOf: (key) => store.reading(key),
    probes: probes ?? [],
    rules: territory.rules,
    naming,
  });
  const allHeld = held.flat();
  const evidence = gatherEvidence(run, final, allHeld);
  const unseen = allHeld.filter(({ id }) => !evidence.has(id));
  const caps = capsHit(run);
  const incompleteBecause = [...caps, ...limitsHit(run), ...gaps];

  const mayRemoveUnseen = incompleteBecause.length === 0 && !job.forcePrune;
  const checking = spotCheck(run, { held: allHeld, unseen: mayRemoveUnseen ? unseen : [] }, stops.probes);
  const down = await unlessStopped(stops.probes, checking);
  stops.run.throwIfAborted();
  if (!probes || !down)
    incompleteBecause.push(`${capName(job, 'maxTime')} stopped it before its error pages were told apart`);
  const doubted = doubt(run, job.forcePrune ? [] : [...final.outages, ...(down ?? [])], evidence);

  const input = {
    evidence,
    complete: incompleteBecause.length === 0,
    linksOf: (id: string) => (doubted.has(id) ? undefined : linksOf(id)),
    notDue: notDueIds(run, unseen),
    forcePrune: job.forcePrune,
  };
  const plans = held.map((pages, index) =>
    planChanges({ ...input, held: pages, wants: asking(wishes[index], run, final) }),
  );
  // A dead sitemap or a trap may stay for years, and must not keep deleted pages in the index. A cap is the user's wish.
  const withheld = input.complete || caps.length > 0 ? plans.flatMap((each) => each.withheld) : unseen;
  return { final, plans, incompleteBecause, withheld: [...new Set(withheld.map(({ url }) => url))] };
}

/** `--force-prune` says that the pages which have lost their links are to go, so those do not wait for their turn. */
function notDueIds(run: Run, unseen: HeldPage[]): Set<string> | undefined {
  const { job, frontier, naming, revisits } = run;
  if (!revisits) return undefined;
  const reached = [...frontier.pages.values()].filter(({ path }) => path === 'not-due');
  const unlinked = job.forcePrune ? [] : unseen.filter(({ url }) => !revisits.isDue(crawledUrl(run, url)));
  return new Set([...reached.map(({ key }) => naming.idOf(key)), ...unlinked.map(({ id }) => id)]);
}

function asking(wants: Target['wants'], { naming }: Run, final: Finalized): PlanInput['wants'] {
  if (!wants) return undefined;
  const keys = indexedKeys(final, naming);
  return ({ id, url }) => {
    const key = keys.get(id) ?? id;
    return wants(url, () => ({ ...final.documentOf(key), article: final.articleOf(key) }));
  };
}

/** The key of each good reading, by the id of its document. */
export function indexedKeys({ pages }: Finalized, naming: Naming): Map<string, string> {
  const indexed = [...pages.values()].filter(({ outcome }) => outcome?.kind === 'indexed');
  return new Map(indexed.map(({ key }) => [naming.idOf(key), key]));
}

/** The pages of an origin that may be down for maintenance have not shown all their links. Returns their ids. */
function doubt({ frontier, naming }: Run, origins: string[], evidence: Map<string, Evidence>): Set<string> {
  const doubted = new Set<string>();
  for (const origin of origins) {
    for (const key of frontier.pages.keys()) {
      const found = key.startsWith(`${origin}/`) ? evidence.get(naming.idOf(key)) : undefined;
      if (found?.kind !== 'read') continue;
      evidence.set(found.document.id, { ...found, partial: true });
      doubted.add(found.document.id);
    }
  }
  return doubted;
}
