import type { Comparison } from './comparison.ts';
import { type IndexedPage, isSitemap, type PlanInput, shortId, type Verdict } from './input.ts';

const UNLINKED = 'no page links to it any more';
const NOT_REACHED: Verdict = { action: 'keep', reason: 'not seen, and the crawl was not complete' };

/** What a run knows of the pages and sitemaps that states name as sources. Those names are short ids. */
export class Sources {
  /** The pages and sitemaps that may not have shown all their links. */
  readonly failed: Set<string> = new Set();
  readonly #outside = new Set<string>();
  readonly #ids = new Map<string, string>();
  readonly #pages: Comparison['pages'];

  constructor({ evidence, sitemaps, indexed }: PlanInput, comparison: Comparison, verdicts: Map<string, Verdict>) {
    this.#pages = comparison.pages;
    for (const id of [...evidence.keys(), ...sitemaps.keys(), ...indexed.map((page) => page.id)])
      this.#ids.set(shortId(id), id);
    for (const [id, state] of sitemaps) if (state === 'failed') this.failed.add(shortId(id));
    for (const [id, { action }] of verdicts) {
      if (action === 'ignore') this.#outside.add(shortId(id));
      else if (action === 'hold' || comparison.newFaults(id).length > 0) this.failed.add(shortId(id));
    }
  }

  idOf(source: string): string | undefined {
    return this.#ids.get(source);
  }

  /** Whether it may still lead where it used to, although this run has not seen it do so. */
  isDoubtful(source: string): boolean {
    if (this.#ids.has(source)) return this.failed.has(source) || this.#outside.has(source);
    // A sitemap that has vanished says nothing of its pages. A page that nobody met may lie behind any that failed.
    return isSitemap(source) || this.failed.size > 0;
  }

  /** The hold on a page that nothing led to, with one of the sources that are in doubt. */
  unreached(page: IndexedPage | undefined): Verdict & { action: 'hold' } {
    const source = page?.state.sources?.find((each) => this.isDoubtful(each)) ?? page?.state.sources?.[0];
    const url = this.#pages.get(this.#ids.get(source ?? '') ?? '')?.url;
    const from = source !== undefined && isSitemap(source) ? 'a sitemap that has failed or is declared no more' : url;
    return {
      action: 'hold',
      cause: 'unreached',
      detail: from ? `was found on ${from}` : 'what led to it is not known',
    };
  }

  /** Where a state does not say what led to a page, anything that failed may have. */
  of({ state }: IndexedPage): Iterable<string> {
    return state.sources ?? this.failed;
  }
}

/**
 * Judges the indexed pages that nothing led to. Such a page goes once all that used to lead to it has been read well,
 * twice. Also gives the sources that still need their second look.
 */
export function judgeUnseenPages(
  unseen: IndexedPage[],
  input: PlanInput,
  sources: Sources,
): { verdicts: Map<string, Verdict>; lookAgain: Set<string> } {
  const { evidence, sitemaps, confirmed, forcePrune, newerReadingAt } = input;
  const lookAgain = new Set<string>();
  if (!input.complete) return { verdicts: new Map(unseen.map(({ id }) => [id, NOT_REACHED])), lookAgain };

  const isOutOfDate = (id: string): boolean => (evidence.get(id)?.readAt ?? Number.POSITIVE_INFINITY) < newerReadingAt;
  const isOvertaken = [...evidence.keys()].some(isOutOfDate);
  function needsSecondLook(id: string): boolean {
    if (evidence.get(id)?.readAt === undefined && !sitemaps.has(id)) return false;
    return isOutOfDate(id) || (!confirmed.has(id) && (isOvertaken || !forcePrune));
  }

  const unreached = withAllBehind(
    unseen,
    (page) => !forcePrune && (lacksSources(page) || someOf(sources.of(page), (source) => sources.isDoubtful(source))),
  );
  const unconfirmed = withAllBehind(unseen, ({ id, state }) => {
    if (unreached.has(id) || input.notDue?.has(id)) return false;
    const former = state.sources?.length ? state.sources.flatMap((source) => sources.idOf(source) ?? []) : input.seeds;
    const waiting = former.filter(needsSecondLook);
    for (const source of waiting) lookAgain.add(source);
    return waiting.length > 0;
  });

  function verdictOn(page: IndexedPage): Verdict {
    const { id } = page;
    if (unreached.has(id)) return sources.unreached(page);
    if (!unconfirmed.has(id)) return { action: 'remove', reason: UNLINKED };
    return { action: 'hold', cause: forcePrune ? 'newer-reading' : 'unconfirmed', detail: UNLINKED };
  }
  return { verdicts: new Map(unseen.map((page) => [page.id, verdictOn(page)])), lookAgain };
}

/** A record of format 1 names no sources at which to take a second look, so its page is held for the next run. */
function lacksSources({ state, hash }: IndexedPage): boolean {
  return state.sources === undefined && hash !== '';
}

/** The ids of the pages that pass the test, and of those that they led to, and so on. */
function withAllBehind(pages: IndexedPage[], test: (page: IndexedPage) => boolean): Set<string> {
  const ledTo = new Map<string, string[]>();
  for (const { id, state } of pages) {
    for (const source of state.sources ?? []) {
      const behind = ledTo.get(source);
      if (behind) behind.push(id);
      else ledTo.set(source, [id]);
    }
  }
  const found = new Set(pages.filter(test).map(({ id }) => id));
  // A set's iterator also visits what is added on the way.
  for (const id of found) for (const behind of ledTo.get(shortId(id)) ?? []) found.add(behind);
  return found;
}

function someOf<Item>(items: Iterable<Item>, test: (item: Item) => boolean): boolean {
  for (const item of items) if (test(item)) return true;
  return false;
}
