import { type Failure, whyNothing } from '../crawl/why-nothing.ts';
import { formatCount } from '../model/count.ts';
import type { RunEnding } from '../model/crawl-map.ts';
import { groupHolds } from '../model/hold.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { CrawlResult, Omission, PageNote, RunSummary } from '../model/result.ts';
import { patternSource } from '../url/shape.ts';
import { omissionsOf } from './omissions.ts';
import type { Plans } from './planner.ts';
import type { Run } from './run.ts';

/** What a run comes to, and with that whether its plans may be applied. */
export function summarize({ job, frontier }: Run, { final, byTarget, incompleteBecause }: Plans): RunSummary {
  const plans = [...byTarget.values()];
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
  let verdict: Pick<RunSummary, 'status' | 'problem'> = {
    status: job.dryRun ? 'dry-run' : 'published',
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
    omissions: [...closedPatternsOf(frontier.patterns.closed()), ...omissionsOf(pages, job)],
    failures: notes('failed'),
    gone: notes('gone'),
    skipped: notes('skipped'),
    targets: indexed === 0 ? [] : Array.from(byTarget, ([{ name }, { report }]) => ({ name, ...report })),
    holds: indexed === 0 ? [] : groupHolds(plans.flatMap(({ held }) => held)),
  };
}

/** Adds how the pages were loaded, and discards the run's store unless there is a reason to resume it. */
export function endRun(
  { job, frontier, store, crawler }: Run,
  summary: RunSummary,
): Omit<CrawlResult, 'sites' | 'durationMs'> {
  const { status } = summary;
  // To go on past a cap, to accept a refused plan, or once a site that was down for a resumed run is back.
  const isWorthResuming = frontier.queued > 0 || status === 'refused' || (status === 'nothing-indexed' && job.resume);
  if (job.dryRun || !isWorthResuming) store.discard();
  else store.setFact('ending', JSON.stringify(endingOf(summary)));
  const { 'not-due': notDue, ...paths } = crawler.paths;
  return { ...summary, paths, ...(job.revisit && { notDue }) };
}

/** A key has no quote and no control character, so the flag can be pasted into a shell as it stands. */
export function closedPatternsOf(closed: Map<string, PageRecord[]>): Omission[] {
  return [...closed]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([pattern, pages]) => ({
      kind: 'closed-pattern',
      reason: `${formatCount(pages.length, 'URL')} like ${pattern}, since a sample of such pages added nothing`,
      remedy: `To visit them all, add --visit-all '${patternSource(pattern)}'`,
      urls: pages.map(({ url }) => url).sort(),
    }));
}

function endingOf({ status, problem, incompleteBecause, targets, holds }: RunSummary): RunEnding | undefined {
  if (status === 'dry-run') return undefined;
  const removals = new Map(targets.flatMap(({ removed }) => removed.map((page) => [page.url, page] as const)));
  const message =
    status === 'published'
      ? `It was published before it had seen every page: ${incompleteBecause.join('; ')}.`
      : problem;
  return { status, message: message ?? '', removals: status === 'refused' ? [...removals.values()] : [], holds };
}

function adviceFor({ rule }: Failure): string | undefined {
  return rule === 'redirect' || rule === 'scope' ? 'To crawl that address, name it as the seed.' : undefined;
}
