import type { CrawlState } from '../../model/crawl-state.ts';
import { type HeldPage, HOLD_CAUSES, type HoldCause } from '../../model/hold.ts';
import type { TargetReport } from '../../model/result.ts';
import { Comparison } from './comparison.ts';
import type { IndexedPage, PlanInput, Verdict } from './input.ts';
import { describeMassLoss, type Loss } from './mass-loss.ts';
import { nextStates } from './next-states.ts';
import { judgeUnseenPages, Sources } from './unlinked.ts';
import { judgeSeenPages } from './verdicts.ts';

export type { IndexedPage, PlanInput };

export interface Plan {
  /** The ids of the new and the changed documents. */
  write: string[];
  /** The indexed pages that `write` replaces. */
  replace: IndexedPage[];
  remove: IndexedPage[];
  /** By id: the state of each document in `write`, and of each other whose state has changed. */
  states: ReadonlyMap<string, CrawlState>;
  /** The pages whose readings are not used, those that are not this run's to judge included. */
  keptIds: ReadonlySet<string>;
  held: (HeldPage & { id: string; cause: HoldCause })[];
  /** The ids of the pages and sitemaps at which a second look may settle what is held. */
  lookAgain: ReadonlySet<string>;
  report: Omit<TargetReport, 'name'>;
  /** Why this plan must not be applied, and what to do next. */
  refusal?: string;
  /** It may be applied, but holds so much that the run has failed. Says what to do next. */
  problem?: string;
}

type Changes = Pick<Plan, 'write' | 'replace' | 'remove' | 'held' | 'report'> & { keptIds: Set<string> };

const NOT_DUE: Verdict = { action: 'keep', reason: 'not due yet' };

/** What one target is to do about a run's evidence. Pure. docs/publishing.md has the rules. */
export function planChanges(input: PlanInput, comparison: Comparison = new Comparison(input)): Plan {
  const verdicts = judgeSeenPages(input, comparison);
  const sources = new Sources(input, comparison, verdicts);
  const unseen = judgeUnseenPages(
    input.indexed.filter(({ id }) => !verdicts.has(id)),
    input,
    sources,
  );
  for (const [id, verdict] of unseen.verdicts) verdicts.set(id, verdict);
  const deferred = input.indexed.filter(({ id }) => input.notDue?.has(id) && verdicts.get(id)?.action === 'remove');
  for (const { id } of deferred) verdicts.set(id, NOT_DUE);

  const changes = collectChanges(verdicts, input, comparison, sources);
  const settledByLooking = changes.held.filter(
    ({ id, cause }) => input.evidence.has(id) && (cause === 'unconfirmed' || cause === 'newer-reading'),
  );
  return {
    ...changes,
    states: nextStates(input, comparison, verdicts, sources),
    lookAgain: new Set([...unseen.lookAgain, ...settledByLooking.flatMap(({ id }) => [id, comparison.endOf(id)])]),
    ...(!input.forcePrune && guard(input, comparison, verdicts, deferred)),
    ...refusePrivateText(input),
  };
}

/** Whoever may search what an anonymous crawl has read may search the rest of that site in the index too. */
function refusePrivateText({ access, indexed }: PlanInput): Pick<Plan, 'refusal'> {
  const open = access === 'signed-in' ? indexed.find(({ state }) => state.isPublic) : undefined;
  if (!open) return {};
  return {
    refusal:
      `This crawl is signed in, and an anonymous one has filled the index with ${open.site}, so nothing was written. ` +
      'Keep private text apart with --index and --data-dir. If all who search there may read it, add --publish-private; ' +
      'with --resume that publishes without crawling again.',
  };
}

function collectChanges(
  verdicts: Map<string, Verdict>,
  input: PlanInput,
  { pages }: Comparison,
  sources: Sources,
): Changes {
  const report: Plan['report'] = { added: [], changed: [], unchanged: 0, removed: [], kept: [] };
  const changes: Changes = { write: [], replace: [], remove: [], keptIds: new Set(), held: [], report };

  for (const [id, verdict] of verdicts) {
    const [page, found] = [pages.get(id), input.evidence.get(id)];
    const document = found?.kind === 'read' ? found.content : undefined;
    if (verdict.action === 'publish' && document) {
      // It is up to date, and stays only because what used to lead to it is in doubt.
      if (input.complete && input.askedDirectly.has(id))
        changes.held.push({ id, url: document.url, cause: 'unreached', detail: sources.unreached(page).detail });
      if (page?.hash === document.hash) {
        report.unchanged += 1;
        continue;
      }
      changes.write.push(id);
      if (page) changes.replace.push(page);
      report[page ? 'changed' : 'added'].push(document.url);
    } else if (verdict.action === 'remove') {
      if (page) changes.remove.push(page);
      if (page) report.removed.push({ url: page.url, reason: verdict.reason });
    } else {
      const url = (page ?? document)?.url;
      if (url !== undefined) changes.keptIds.add(id);
      if (verdict.action === 'keep' && page) report.kept.push({ url: page.url, reason: verdict.reason });
      if (verdict.action !== 'hold' || url === undefined) continue;
      const { cause, detail } = verdict;
      changes.held.push({ id, url, cause, detail });
      if (page) report.kept.push({ url, reason: cause === 'unread' ? detail : HOLD_CAUSES[cause].reason, cause });
    }
  }
  return changes;
}

/** Much of a site at once is more likely a bad run than the truth, whatever each page says. */
function guard(
  { indexed, evidence }: PlanInput,
  { changes }: Comparison,
  verdicts: Map<string, Verdict>,
  deferred: IndexedPage[],
): Pick<Plan, 'refusal' | 'problem'> {
  const published = new Set<string>();
  for (const [id, found] of evidence)
    if (found.kind === 'read' && verdicts.get(id)?.action === 'publish') published.add(found.content.textHash);

  const whole = (page: IndexedPage): Loss => ({ page, lost: page.textLength });
  const [losses, held]: [Loss[], Loss[]] = [[], []];
  for (const page of indexed) {
    const verdict = verdicts.get(page.id);
    const { length, isHalved } = changes.get(page.id) ?? {};
    const lost = length ? length.before - length.after : 0;
    if (verdict?.action === 'publish' && lost > 0) losses.push({ page, lost, isHalved });
    if (verdict?.action === 'remove' && !verdict.hasMoved && !published.has(page.textHash)) losses.push(whole(page));
    if (verdict?.action === 'hold' && verdict.cause !== 'newer-reading') held.push(whole(page));
  }
  // A site that has lost its links must not slip past the guard a few pages at a time, as they fall due.
  const removesAny = losses.some(({ page }) => verdicts.get(page.id)?.action === 'remove');
  const judged = indexed.filter(({ id }) => verdicts.get(id)?.action !== 'ignore');
  const muchLost = describeMassLoss(removesAny ? [...losses, ...deferred.map(whole)] : losses, judged);
  const muchHeld = describeMassLoss(held, judged);
  return {
    refusal:
      muchLost &&
      `This run would take away ${muchLost}, so nothing was written. ` +
        'See what with --dry-run; if it should go, run again with --force-prune.',
    problem:
      muchHeld &&
      `This run could not be trusted with ${muchHeld}, which stay as they were. ` +
        'Mend the site and run again; or if it is meant to be so, run again with --force-prune.',
  };
}
