import { capName } from '../crawl/caps.ts';
import type { Sitemaps } from '../crawl/frontier/sitemaps.ts';
import type { Finalized } from '../finalize/finalize.ts';
import { notFoundTitles } from '../finalize/soft-404.ts';
import type { Content } from '../model/evidence.ts';
import { inheritedPageNamer } from '../publish/coverage.ts';
import { type Findings, gatherEvidence } from '../publish/evidence.ts';
import { Comparison, sketchesOf } from '../publish/plan/comparison.ts';
import { type IndexedPage, type Plan, type PlanInput, planChanges } from '../publish/plan/plan.ts';
import type { Target } from '../publish/target.ts';
import { ClosedPatterns } from './closed-patterns.ts';
import { finalizeRun } from './finalize.ts';
import type { Run } from './run.ts';

/** What the second looks so far have settled. */
export type LookedAt = Pick<PlanInput, 'confirmed' | 'askedDirectly'> & { sitemaps: Sitemaps };

/** The plans of one round, and what they were made from. */
export interface Plans {
  final: Finalized;
  findings: Findings;
  byTarget: Map<Target, Plan>;
  sites: string[];
  incompleteBecause: string[];
  /** The indexed pages that failures or limits kept the crawl from. */
  unreached: { id: string; url: string }[];
}

/** Gives the pure plan its input: what each target holds now, and what the run has found so far. */
export class Planner {
  readonly #run: Run;
  readonly #targets: Target[];
  readonly #sites: string[];
  readonly #runId: string;
  readonly #closed: ClosedPatterns;
  /** When each time in another run's states was first listed. */
  readonly #listedAt = new Map<number, number>();

  constructor(run: Run, targets: Target[], sites: string[]) {
    this.#run = run;
    this.#targets = targets;
    this.#sites = sites;
    this.#closed = new ClosedPatterns(run);
    this.#runId = run.store.fact('id') ?? '';
  }

  async plan({ confirmed, askedDirectly, sitemaps }: LookedAt): Promise<Plans> {
    const [run, sites, coverage] = [this.#run, this.#sites, this.#run.coverage()];
    // Listed in each round, since another run may publish meanwhile.
    const listings = await Promise.all(
      this.#targets.map(async (target) => {
        const indexed = await target.list(sites, inheritedPageNamer(coverage));
        return { target, indexed, newerReadingAt: this.#newestReading(indexed) };
      }),
    );
    const allIndexed = listings.flatMap(({ indexed }) => indexed);
    await this.#closed.settle(allIndexed, (key) => [...sitemaps.sources.values()].some(({ keys }) => keys.has(key)));
    const { final, probes, caps, limits } = await finalizeRun(
      run,
      listings.some(({ indexed }) => indexed.length > 1),
    );
    const incompleteBecause = [...caps, ...limits, ...sitemaps.gaps];
    if (!probes)
      incompleteBecause.push(`${capName(run.job, 'maxTime')} stopped it before its error pages were told apart`);
    const complete = incompleteBecause.length === 0;

    const crawled = { final, linksOf: (key: string) => run.store.links(key), sitemaps: sitemaps.sources };
    const onRead = sketching(listings.flatMap(({ target, indexed }) => (target.wants ? [] : [indexed])));
    const findings = await gatherEvidence({ ...crawled, onRead }, coverage, allIndexed, run.stops.run);
    const unseen = allIndexed.filter(({ id }) => !findings.evidence.has(id));
    const ofRun = {
      run: this.#runId,
      notFoundTitles: probes && notFoundTitles(probes, run.scope.rules.scopes),
      access: accessOf(run),
      forcePrune: run.job.forcePrune,
      notDue: notDueIds(run, unseen),
      behindClosed: this.#closed.behindClosed,
    };
    const input = { ...findings, ...ofRun, complete, confirmed, askedDirectly };
    const byTarget = new Map<Target, Plan>();
    for (const { target, ...listing } of listings) {
      const itsInput = { ...input, ...listing, wants: asking(target.wants, findings, final) };
      const comparison = new Comparison(itsInput);
      await comparison.compareTexts(run.stops.run);
      byTarget.set(target, planChanges(itsInput, comparison));
    }

    // A dead sitemap or a trap may stay for years, and must not keep deleted pages in the index. A cap is the user's choice.
    const held = [...byTarget.values()].flatMap((plan) => plan.held).filter(({ cause }) => cause === 'unreached');
    return {
      final,
      findings,
      byTarget,
      sites,
      incompleteBecause,
      unreached: complete || caps.length > 0 ? held : unseen,
    };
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
  const coverage = run.coverage();
  const reached = [...frontier.pages.values()].filter(({ path }) => path === 'not-due');
  const unlinked = job.forcePrune ? [] : unseen.filter(({ url }) => !revisits.isDue(coverage.crawledUrl(url)));
  return new Set([...reached.map(({ key }) => naming.idOf(key)), ...unlinked.map(({ id }) => id)]);
}

/** Sketches a page while its text is at hand, if a target will need a new state for it and has no other text to compare. */
function sketching(listings: IndexedPage[][]): (content: Content) => void {
  const targets = listings.map((indexed) => new Map(indexed.map((page) => [page.id, page])));
  return (content) => {
    const isNeeded = targets.some((pages) => {
      const page = pages.get(content.id);
      return !page || (page.textHash === content.textHash && page.hash !== content.hash);
    });
    if (isNeeded) content.sketches = sketchesOf(content);
  };
}

function asking(wants: Target['wants'], { keys }: Findings, final: Finalized): PlanInput['wants'] {
  if (!wants) return undefined;
  return ({ id, url }) => {
    const key = keys.get(id) ?? id;
    return wants(url, () => ({ ...final.documentOf(key), article: final.articleOf(key) }));
  };
}
