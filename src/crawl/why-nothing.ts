import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';

export type Failure = Exclude<Outcome, { kind: 'indexed' }>;

/** For a run that has read no page: what became of its seeds, and what to do next. `adviceFor` adds to the usual advice. */
export function whyNothing(
  pages: PageRecord[],
  incompleteBecause: string[],
  adviceFor: (outcome: Failure) => string | undefined,
): string {
  const seeds = pages.filter(({ depth }) => depth === 0);
  const { url, outcome } = seeds.find((seed) => seed.outcome?.kind === 'failed') ?? seeds.at(-1) ?? {};
  if (!outcome || outcome.kind === 'indexed') return `The crawl ended early: ${incompleteBecause.join('; ')}.`;
  const advice = usualAdvice(outcome) ?? adviceFor(outcome);
  return `${url}: ${outcome.reason}.${advice === undefined ? '' : ` ${advice}`}`;
}

export function isLockedOut(outcome: Failure): boolean {
  return outcome.kind === 'failed' && (outcome.status === 401 || outcome.status === 403);
}

function usualAdvice(outcome: Failure): string | undefined {
  const { kind, rule } = outcome;
  if (rule === 'noindex' || (rule === 'robots' && kind === 'skipped'))
    return 'If the site is yours, add --ignore-robots.';
  if (rule === 'login-wall' || isLockedOut(outcome))
    return 'Sign in with --header, --basic-auth, --storage-state or --login. If you have, the site has not accepted it.';
  return undefined;
}
