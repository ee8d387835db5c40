import { admitSitemaps, type Sitemaps } from '../crawl/frontier/sitemaps.ts';
import { unlessStopped } from '../crawl/stops.ts';
import { wholeText } from '../finalize/text-facts.ts';
import { formatCount } from '../model/count.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Findings } from '../publish/evidence.ts';
import { readAlike } from '../publish/plan/comparison.ts';
import { isSitemap } from '../publish/plan/input.ts';
import type { Plan } from '../publish/plan/plan.ts';
import { shinglesOf, sketchOf } from '../publish/plan/sketch.ts';
import type { Plans } from './planner.ts';
import type { Run } from './run.ts';

/** A page that answers differently each time is left as it is. */
const MAX_LOOKS = 2;
/** Enough for a hub that is gone, the pages behind it, and those of them that are gone too. */
const MAX_ROUNDS = 5;

/** Makes the requests that may settle what a plan holds, and remembers for the next plan what came of them. */
export class SecondLook {
  readonly confirmed: Set<string> = new Set();
  readonly askedDirectly: Set<string> = new Set();
  sitemaps: Sitemaps;
  readonly #looks = new Map<string, number>();
  readonly #run: Run;
  #rounds = 0;

  constructor(run: Run, sitemaps: Sitemaps) {
    this.#run = run;
    this.sitemaps = sitemaps;
  }

  /** Says whether it has found out anything, so that the plans have to be made anew. */
  async settle({ final, byTarget, findings, unreached }: Plans): Promise<boolean> {
    const isSiteUp = [...final.pages.values()].some(({ outcome }) => outcome?.kind === 'indexed');
    if (!isSiteUp || ++this.#rounds > MAX_ROUNDS) return false;
    return (await this.#lookAgain([...byTarget.values()], findings)) || this.#askDirectly(unreached);
  }

  /** Loads again what the plans doubt. Says whether there was anything to load. */
  async #lookAgain(plans: Plan[], findings: Findings): Promise<boolean> {
    const { frontier, crawler, notices } = this.#run;
    const recordOf = (id: string): PageRecord | undefined => frontier.pages.get(findings.keys.get(id) ?? '');
    // A shortcut's reading has the faults of other pages too.
    const blamedShortcuts = plans
      .flatMap(({ held }) => held)
      .filter(({ id, cause }) => cause === 'failed-request' && recordOf(id)?.path !== 'full');
    const wanted = new Set([
      ...plans.flatMap(({ lookAgain }) => [...lookAgain]),
      ...blamedShortcuts.map(({ id }) => id),
    ]);
    const ids = [...wanted].filter((id) => (isSitemap(id) || recordOf(id)) && (this.#looks.get(id) ?? 0) < MAX_LOOKS);
    if (ids.length === 0 || this.#run.stops.probes.aborted) return false;
    for (const id of ids) this.#looks.set(id, (this.#looks.get(id) ?? 0) + 1);

    const looks = ids.flatMap((id) => {
      const page = recordOf(id);
      return page ? { id, page, first: { ...page } } : [];
    });
    if (looks.length > 0) notices.info(`Taking a second look at ${formatCount(looks.length, 'page')}.`);
    crawler.lookAgain(looks.map(({ page }) => page));
    const readsSitemaps = ids.some(isSitemap) && (await this.#readSitemaps());
    await this.#drain();

    const agreed = looks.filter(({ page, first }) => !crawler.awaitingLook.has(page) && endOf(page) === endOf(first));
    const seemsGone = agreed.some(({ id }) => findings.evidence.get(id)?.kind !== 'read');
    if (seemsGone && !(await this.#isSiteSteady(findings, wanted))) return true;
    for (const { id } of agreed) this.confirmed.add(id);
    if (readsSitemaps) for (const id of findings.sitemaps.keys()) this.confirmed.add(id);
    return true;
  }

  /** Requests indexed pages that nothing led to. Says whether any of them was new to the crawl. */
  async #askDirectly(pages: { id: string; url: string }[]): Promise<boolean> {
    const { frontier } = this.#run;
    if (this.#run.stops.visits.aborted) return false;
    const coverage = this.#run.coverage();
    const known = frontier.pages.size;
    for (const { id, url } of pages) {
      this.askedDirectly.add(id);
      frontier.admit({ url: coverage.crawledUrl(url), depth: 1 });
    }
    if (frontier.pages.size === known) return false;
    await this.#run.crawler.drain(this.#run.stops.visits);
    return true;
  }

  /** After `--max-time` there is a moment left for second looks, and none for new pages. */
  #drain(): Promise<void> {
    const { visits, probes } = this.#run.stops;
    return this.#run.crawler.drain(probes, visits.aborted ? -1 : undefined);
  }

  async #readSitemaps(): Promise<boolean> {
    const again = await unlessStopped(this.#run.stops.visits, admitSitemaps(this.#run));
    this.sitemaps = again ?? this.sitemaps;
    return again !== undefined;
  }

  /**
   * A site that is being deployed, or that has begun to turn the crawler away, says twice of any page that it is gone.
   * So a canary follows: a page that was read well must still read as it did.
   */
  async #isSiteSteady({ evidence, keys, seeds }: Findings, doubted: Set<string>): Promise<boolean> {
    const { frontier, scope, loader, readings } = this.#run;
    const signal = this.#run.stops.probes;
    const wasRequested = (id: string): boolean => frontier.pages.get(keys.get(id) ?? '')?.path !== 'not-due';
    const sound = [...evidence].flatMap(([id, { kind }]) =>
      kind === 'read' && !doubted.has(id) && wasRequested(id) ? id : [],
    );
    // The home page is often cached, or spared by a firewall.
    const canary = frontier.pages.get(keys.get(sound.find((id) => !seeds.includes(id)) ?? sound[0] ?? '') ?? '');
    const host = canary && scope.hostOf(canary.key);
    if (!canary || !host) return true;

    const visit = host.throttle.acquire(signal).then(() => loader.read(canary.url, host, signal));
    const reading = (await unlessStopped(signal, visit))?.classifications[0].reading;
    if (!reading) return false;
    const [before, now] = [readings.get(canary.key), reading].map((each) => sketchOf(shinglesOf(wholeText(each))));
    return readAlike(before ?? '', now ?? '');
  }
}

/** How a visit ended, without what may differ between two that agree. */
function endOf({ outcome, redirect }: PageRecord): string {
  return JSON.stringify([outcome?.kind, outcome?.kind !== 'indexed' && outcome?.rule, redirect?.permanent]);
}
