import { capName } from '../crawl/caps.ts';
import type { Sitemaps } from '../crawl/frontier/sitemaps.ts';
import { capsHit, limitsHit } from '../crawl/shortfalls.ts';
import { type Stops, unlessStopped } from '../crawl/stops.ts';
import { type Finalized, finalize } from '../finalize/finalize.ts';
import { foldersToProbe } from '../finalize/soft-404.ts';
import { crawledUrl, type Findings, gatherEvidence } from '../publish/evidence.ts';
import { inheritedPageNamer } from '../publish/meili/docsearch/name-inherited.ts';
import { type IndexedPage, type Plan, type PlanInput, planChanges } from '../publish/plan/plan.ts';
import type { Target } from '../publish/target.ts';
import type { Naming } from '../url/naming.ts';
import type { Run } from './run.ts';
import { SecondLook } from './second-look.ts';

/** Enough for a hub that is gone, the pages behind it, and those of them that are gone too. */
const MAX_PLANS = 6;

/** A run that has visited all that it could reach. */
export interface Walked {
  run: Run;
  stops: Stops;
  sitemaps: Sitemaps;
}

export interface Conclusion {
  final: Finalized;
  findings: Findings;
  /** One for each target. */
  plans: Plan[];
  incompleteBecause: string[];
  /** The indexed pages that failures or limits kept the crawl from. */
  unreached: { id: string; url: string }[];
}

/** Plans for each target, looks again at what the plans hold, and plans anew until there is nothing left to ask. */
export async function conclude(
  { run, stops, sitemaps }: Walked,
  targets: Target[],
  sites: string[],
): Promise<Conclusion> {
  const look = new SecondLook(run, stops, sitemaps);
  const planner = new Planner(run, stops, look);
  for (let round = 1; ; round++) {
    // Listed each time, since another run may publish meanwhile.
    const indexed = await Promise.all(targets.map((target) => target.list(sites, inheritedPageNamer(run))));
    const conclusion = await planner.plan(targets, indexed);
    const { final, plans, findings, unreached } = conclusion;
    const isSiteUp = [...final.pages.values()].some(({ outcome }) => outcome?.kind === 'indexed');
    if (!isSiteUp || round === MAX_PLANS) return conclusion;
    if (!(await look.lookAgain(plans, findings)) && !(await look.askDirectly(unreached))) return conclusion;
  }
}

class Planner {
  readonly #run: Run;
  readonly #stops: Stops;
  readonly #look: SecondLook;
  readonly #runId: string;
  /** When each time in another run's states was first listed. */
  readonly #listedAt = new Map<number, number>();

  constructor(run: Run, stops: Stops, look: SecondLook) {
    this.#run = run;
    this.#stops = stops;
    this.#look = look;
    this.#runId = run.store.fact('id') ?? '';
  }

  async plan(targets: Target[], indexed: IndexedPage[][]): Promise<Conclusion> {
    const [run, { confirmed, askedDirectly, sitemaps }] = [this.#run, this.#look];
    const newerReadings = indexed.map((pages) => this.#newestReading(pages));
    const { final, isProbed } = await this.#finalize(indexed);
    const findings = gatherEvidence(run, final, sitemaps, indexed.flat());
    const unseen = indexed.flat().filter(({ id }) => !findings.evidence.has(id));
    const caps = capsHit(run);
    const incompleteBecause = [...caps, ...limitsHit(run), ...sitemaps.gaps];
    if (!isProbed)
      incompleteBecause.push(`${capName(run.job, 'maxTime')} stopped it before its error pages were told apart`);

    const complete = incompleteBecause.length === 0;
    const notDue = notDueIds(run, unseen);
    const input = {
      ...findings,
      complete,
      confirmed,
      askedDirectly,
      notDue,
      access: accessOf(run),
      run: this.#runId,
      forcePrune: run.job.forcePrune,
    };
    const plans = targets.map(({ wants }, index) =>
      planChanges({
        ...input,
        indexed: indexed[index] ?? [],
        newerReadingAt: newerReadings[index] ?? 0,
        wants: asking(wants, findings, final),
      }),
    );
    // A dead sitemap or a trap may stay for years, and must not keep deleted pages in the index. A cap is the user's wish.
    const held = plans.flatMap((plan) => plan.held).filter(({ cause }) => cause === 'unreached');
    return { final, findings, plans, incompleteBecause, unreached: complete || caps.length > 0 ? held : unseen };
  }

  async #finalize(indexed: IndexedPage[][]): Promise<{ final: Finalized; isProbed: boolean }> {
    const [{ frontier, scope, store, naming, probes }, stops] = [this.#run, this.#stops];
    const read = [...frontier.pages.values()].filter(({ text }) => text !== undefined);
    // A lone seed is kept whatever a made-up route looks like.
    const needsProbes = read.length > 1 || indexed.some((pages) => pages.length > 1);
    const folders = needsProbes ? foldersToProbe(read, scope.rules.scopes) : [];
    const probed = await unlessStopped(stops.probes, probes.of(folders, stops.probes));
    stops.run.throwIfAborted();
    const crawl = {
      pages: frontier.pages,
      readingOf: (key: string) => store.reading(key),
      rules: scope.rules,
      naming,
    };
    return { final: finalize({ ...crawl, probes: probed ?? [] }), isProbed: probed !== undefined };
  }

  /** Another machine's clock may run ahead. What it has published was read before it was listed, whatever it says. */
  #newestReading(pages: IndexedPage[]): number {
    const others = pages.filter(({ state }) => state.run !== this.#runId);
    const newest = others.reduce((at, { state }) => Math.max(at, state.readAt ?? 0), 0);
    const listedAt = this.#listedAt.get(newest) ?? Date.now();
    this.#listedAt.set(newest, listedAt);
    return Math.min(newest, listedAt);
  }
}

/** A run that is resumed without its credentials still holds what it read with them. */
function accessOf({ store, job }: Run): PlanInput['access'] {
  if (store.fact('signed_in') === undefined) return 'anonymous';
  return job.publishPrivate ? 'consented' : 'signed-in';
}

/** `--force-prune` says that the pages which have lost their links are to go, so those do not wait for their turn. */
function notDueIds(run: Run, unseen: IndexedPage[]): Set<string> | undefined {
  const { job, frontier, naming, revisits } = run;
  if (!revisits) return undefined;
  const reached = [...frontier.pages.values()].filter(({ path }) => path === 'not-due');
  const unlinked = job.forcePrune ? [] : unseen.filter(({ url }) => !revisits.isDue(crawledUrl(run, url)));
  return new Set([...reached.map(({ key }) => naming.idOf(key)), ...unlinked.map(({ id }) => id)]);
}

function asking(wants: Target['wants'], { keys }: Findings, final: Finalized): PlanInput['wants'] {
  if (!wants) return undefined;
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
