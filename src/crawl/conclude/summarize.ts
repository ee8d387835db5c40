import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';
import type { CrawlResult, PageNote } from '../../model/result.ts';
import type { Conclusion } from './conclude.ts';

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
  let verdict: Pick<Summary, 'status' | 'problem'> = { status: dryRun ? 'dry-run' : 'published' };
  if (indexed === 0) verdict = { status: 'nothing-indexed', problem: whyNothing(pages, incompleteBecause) };
  else if (refusal !== undefined) verdict = { status: 'refused', problem: refusal };

  const removed = new Set(plans.flatMap((plan) => plan.remove.map(({ id }) => id)));
  return {
    ...verdict,
    indexed,
    removed: verdict.problem === undefined ? removed.size : 0,
    complete: incompleteBecause.length === 0,
    incompleteBecause,
    failures: notes('failed'),
    gone: notes('gone'),
    skipped: notes('skipped'),
    targets: indexed === 0 ? [] : plans.map(({ report }, index) => ({ name: targetNames[index] ?? '', ...report })),
  };
}

function whyNothing(pages: PageRecord[], incompleteBecause: string[]): string {
  const seeds = pages.filter(({ depth }) => depth === 0);
  const { url, outcome } = seeds.find((seed) => seed.outcome?.kind === 'failed') ?? seeds.at(-1) ?? {};
  const start = 'No page could be indexed, so nothing was written.';
  if (!outcome || outcome.kind === 'indexed') return `${start} The crawl ended early: ${incompleteBecause.join('; ')}.`;
  return `${start} ${url}: ${outcome.reason}.${adviceFor(outcome)}`;
}

function adviceFor({ kind, rule, reason }: Exclude<Outcome, { kind: 'indexed' }>): string {
  if (rule === 'noindex' || (rule === 'robots' && kind === 'skipped'))
    return ' If the site is yours, add --ignore-robots.';
  if (rule === 'login-wall' || /^HTTP 40[13]/.test(reason))
    return ' Sign in with --header, --basic-auth, --storage-state or --login.';
  if (rule === 'redirect' || rule === 'scope') return ' To crawl that address, name it as the seed.';
  return '';
}
