import { isDeepStrictEqual } from 'node:util';
import type { CrawlState } from '../../model/crawl-state.ts';
import type { Content } from '../../model/evidence.ts';
import { type Comparison, sketchesOf, titleHash } from './comparison.ts';
import { type IndexedPage, type PlanInput, shortId, type Verdict } from './input.ts';
import type { Sources } from './unlinked.ts';

/** A state names at most this many of the pages and sitemaps that lead to its page. */
const MAX_SOURCES = 8;
const MAX_KNOWN_FAULTS = 100;

/**
 * The states to store: of each document that is written, and of each that stays and whose state has changed. A state
 * changes only when it has to, so that a run which finds nothing new writes nothing.
 */
export function nextStates(
  input: PlanInput,
  comparison: Comparison,
  verdicts: ReadonlyMap<string, Verdict>,
  sources: Sources,
): Map<string, CrawlState> {
  const { evidence, indexed, askedDirectly, run, newerReadingAt } = input;
  // A fault that may have cost a page its links must not come to count as one that it always has.
  const orphans = indexed.filter(({ id }) => askedDirectly.has(id) || !evidence.has(id));
  const blamed = new Set(orphans.flatMap(({ state }) => state.sources ?? []));
  const blamesAll = orphans.some(({ id, state }) => !state.sources && verdicts.get(id)?.action !== 'remove');

  // While a notice may be answering the 404 probe, it must not come to count as the site's error page.
  const holdsAny = [...verdicts].some(([id, { action }]) => action === 'hold' && comparison.isDoubtfulSoft404(id));

  function faultsOf(id: string, before: CrawlState | undefined, isSame: boolean): string[] {
    const mayLearn = !before || !(blamesAll || blamed.has(shortId(id)));
    const unlearned = mayLearn ? [] : comparison.newFaults(id);
    const found = evidence.get(id)?.faults?.filter((fault) => !unlearned.includes(fault)) ?? [];
    // A widget that fails now and then has been shown to give the page nothing.
    const harmless = isSame ? (before?.faults ?? []) : [];
    return [...new Set([...harmless, ...found.map((fault) => fault.id)])].slice(-MAX_KNOWN_FAULTS);
  }

  /**
   * The sources to store for a page. Its former ones come first, or every new page of a site would change the states
   * of the others. One that has dropped its link stays while there is room, since no second look has confirmed that.
   */
  function sourcesOf(id: string, page: IndexedPage | undefined): string[] {
    const found = input.sourcesOf(id);
    const isOrphan = page !== undefined && askedDirectly.has(id);
    const former = isOrphan ? [...sources.of(page)] : (page?.state.sources ?? []);
    const mayStillLead = (source: string): boolean =>
      found.some((other) => other.startsWith(source)) ||
      (isOrphan && sources.isDoubtful(source)) ||
      input.behindClosed?.has(id) === true;
    const exists = (source: string): boolean => sources.idOf(source) !== undefined;
    const ranked = [
      ...former.filter(mayStillLead),
      ...found.slice(0, MAX_SOURCES).map(shortId),
      ...former.filter(exists),
    ];
    return [...new Set(ranked)].slice(0, MAX_SOURCES).sort();
  }

  function describe(id: string, content: Content, page: IndexedPage | undefined): CrawlState {
    const isSame = page?.hash === content.hash && page.state.links === content.links;
    const notFound = (holdsAny ? page?.state.notFound : undefined) ?? comparison.notFound ?? page?.state.notFound;
    const { sketch, main } = isSame ? page.state : (comparison.changes.get(id)?.sketches ?? sketchesOf(content));
    return {
      sketch,
      ...(main && { main }),
      title: titleHash(content.title),
      links: content.links,
      faults: faultsOf(id, page?.state, isSame),
      sources: sourcesOf(id, page),
      ...(notFound !== undefined && { notFound }),
      ...(input.access === 'anonymous' && { isPublic: true }),
    };
  }

  const states = new Map<string, CrawlState>();
  // An older run must find out that this one has published, even if all that it did was to remove a page.
  let needsMark = [...verdicts].some(([id, { action }]) => action === 'remove' && comparison.pages.has(id));
  for (const [id, found] of evidence) {
    const [page, verdict, readAt = 0] = [comparison.pages.get(id), verdicts.get(id), found.readAt];
    if (verdict?.action === 'hold' && verdict.pending && page)
      states.set(id, { ...page.state, pending: verdict.pending, readAt, run });
    if (verdict?.action !== 'publish' || found.kind !== 'read' || readAt < newerReadingAt) continue;

    const state = describe(id, found.content, page);
    const { readAt: _readAt, run: _run, ...before } = page?.state ?? {};
    if (page?.hash === found.content.hash && isDeepStrictEqual(state, before) && !needsMark) continue;
    states.set(id, { ...state, readAt, run });
    needsMark = false;
  }
  return states;
}
