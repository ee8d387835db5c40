import { HOLD_CAUSES, type Hold, type HoldCause } from '../model/hold.ts';
import type { Outcome } from '../model/outcome.ts';
import type { CrawlResult, PageNote } from '../model/result.ts';
import type { Plan } from '../publish/plan/plan.ts';
import type { Conclusion } from './planner.ts';
import { type Failure, whyNothing } from './why-nothing.ts';

export type Summary = Omit<CrawlResult, 'sites' | 'paths' | 'notDue' | 'durationMs'>;

/** What a run comes to, and with that whether its plans may be applied. */
export function summarize(
  { final, plans, incompleteBecause }: Conclusion,
  targetNames: string[],
  dryRun: boolean,
): Summary {
  const pages = [...final.pages.values()];
  const notes = (kind: Outcome['kind']): PageNote[] =>
    pages
      .flatMap(({ url, outcome, foundOn }) =>
        outcome?.kind === kind && outcome.kind !== 'indexed'
          ? [{ url, rule: outcome.rule, reason: outcome.reason, foundOn }]
          : [],
      )
      .sort((a, b) => (a.url < b.url ? -1 : 1));

  const indexed = pages.filter(({ outcome }) => outcome?.kind === 'indexed').length;
  const refusal = plans.find((plan) => plan.refusal !== undefined)?.refusal;
  const problem = plans.find((plan) => plan.problem !== undefined)?.problem;
  let verdict: Pick<Summary, 'status' | 'problem'> = {
    status: dryRun ? 'dry-run' : 'published',
    ...(problem && { problem }),
  };
  if (indexed === 0)
    verdict = {
      status: 'nothing-indexed',
      problem: `No page could be indexed, so nothing was written. ${whyNothing(pages, incompleteBecause, adviceFor)}`,
    };
  else if (refusal !== undefined) verdict = { status: 'refused', problem: refusal };

  const removed = new Set(plans.flatMap((plan) => plan.remove.map(({ id }) => id)));
  return {
    ...verdict,
    indexed,
    removed: indexed > 0 && refusal === undefined ? removed.size : 0,
    complete: incompleteBecause.length === 0,
    incompleteBecause,
    failures: notes('failed'),
    gone: notes('gone'),
    skipped: notes('skipped'),
    targets: indexed === 0 ? [] : plans.map(({ report }, index) => ({ name: targetNames[index] ?? '', ...report })),
    holds: indexed === 0 ? [] : holdsOf(plans),
  };
}

/** The largest group comes first. */
function holdsOf(plans: Plan[]): Hold[] {
  const held = plans.flatMap((plan) => plan.held).sort((a, b) => (a.url < b.url ? -1 : 1));
  const holdOf = (cause: HoldCause): Hold => {
    const details = new Map(held.filter((page) => page.cause === cause).map(({ url, detail }) => [url, detail]));
    return { cause, ...HOLD_CAUSES[cause], pages: Array.from(details, ([url, detail]) => ({ url, detail })) };
  };
  return [...new Set(held.map(({ cause }) => cause))].map(holdOf).sort((a, b) => b.pages.length - a.pages.length);
}

function adviceFor({ rule }: Failure): string | undefined {
  return rule === 'redirect' || rule === 'scope' ? 'To crawl that address, name it as the seed.' : undefined;
}
