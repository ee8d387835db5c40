import type { TargetReport } from '../model/result.ts';
import { refuseMassRemoval } from './mass-removal.ts';
import type { HeldPage, PlanInput } from './plan-input.ts';
import { judgeSeenPages, type Verdict } from './verdicts.ts';
import { behindFailures } from './withholding.ts';

export type { HeldPage, PlanInput };

export interface Plan {
  /** The ids of the new and the changed documents. */
  write: string[];
  /** The held pages that `write` replaces. */
  replace: HeldPage[];
  remove: HeldPage[];
  /** Unseen pages that stay only because of failures. Asking for their URLs may settle them. */
  withheld: HeldPage[];
  /** The held pages that stay without a good reading, those that are not this run's to judge included. */
  keptIds: ReadonlySet<string>;
  report: Omit<TargetReport, 'name'>;
  /** Why this plan must not be applied, and what to do next. */
  refusal?: string;
}

const UNLINKED: Verdict = { action: 'remove', reason: 'no page links to it any more' };
const NOT_REACHED: Verdict = { action: 'keep', reason: 'not seen, and the crawl was not complete' };
const WITHHELD: Verdict = { action: 'keep', reason: 'not seen, but a page that failed may lead to it' };
const NOT_DUE: Verdict = { action: 'keep', reason: 'not due yet' };
const UNWANTED: Verdict = { action: 'remove', reason: "does not meet the pipeline's conditions" };
const PERHAPS_UNWANTED: Verdict = { action: 'keep', reason: 'fails a condition while a request of its own failed' };

/** A document is replaced only by a good reading and removed only on evidence. docs/publishing.md has the table. */
export function planChanges(input: PlanInput): Plan {
  const held = new Map(input.held.map((page) => [page.id, page]));
  const verdicts = judgeSeenPages(input, held);
  const unseen = input.held.filter(({ id }) => !verdicts.has(id));
  const withheld = input.complete && unseen.length > 0 ? behindFailures(unseen, verdicts, input) : [];
  for (const { id } of unseen) verdicts.set(id, input.complete ? UNLINKED : NOT_REACHED);
  for (const { id } of withheld) verdicts.set(id, WITHHELD);
  const deferred = input.held.filter(({ id }) => input.notDue?.has(id) && verdicts.get(id)?.action === 'remove');
  for (const { id } of deferred) verdicts.set(id, NOT_DUE);
  for (const [id, found] of input.wants ? input.evidence : []) {
    if (found.kind !== 'read' || verdicts.get(id)?.action !== 'publish' || input.wants?.(found.document)) continue;
    verdicts.set(id, found.partial ? PERHAPS_UNWANTED : UNWANTED);
  }

  const changes = collectChanges(verdicts, held);
  // A site that has lost its links must not slip past the guard a few pages at a time, as they fall due.
  const doomed = changes.remove.length > 0 ? [...changes.remove, ...deferred] : [];
  const refusal = input.forcePrune ? undefined : refuseMassRemoval(doomed, input.held);
  return { ...changes, withheld, refusal };
}

function collectChanges(
  verdicts: ReadonlyMap<string, Verdict>,
  held: ReadonlyMap<string, HeldPage>,
): Omit<Plan, 'withheld' | 'refusal'> {
  const write: string[] = [];
  const replace: HeldPage[] = [];
  const remove: HeldPage[] = [];
  const keptIds = new Set<string>();
  const report: Plan['report'] = { added: [], changed: [], unchanged: 0, removed: [], kept: [] };

  for (const [id, verdict] of verdicts) {
    const page = held.get(id);
    if (verdict.action === 'publish') {
      if (page?.hash === verdict.document.hash) {
        report.unchanged += 1;
        continue;
      }
      write.push(id);
      if (page) replace.push(page);
      report[page ? 'changed' : 'added'].push(verdict.document.url);
    } else if (page && verdict.action === 'remove') {
      remove.push(page);
      report.removed.push({ url: page.url, reason: verdict.reason });
    } else if (page) {
      keptIds.add(id);
      if (verdict.action === 'keep') report.kept.push({ url: page.url, reason: verdict.reason });
    }
  }
  return { write, replace, remove, keptIds, report };
}
