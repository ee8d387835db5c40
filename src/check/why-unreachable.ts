import { type Failure, isLockedOut, whyNothing } from '../crawl/why-nothing.ts';
import type { Outcome } from '../model/outcome.ts';
import type { PageRecord } from '../model/page-record.ts';

/**
 * For a check that saw no page: why it cannot judge the site. A seed's 404, 500 or login wall is a finding instead, as
 * long as the check `fails` for it: one that saw nothing never passes.
 */
export function whyUnreachable(pages: PageRecord[], incompleteBecause: string[], fails: boolean): string | undefined {
  if (fails && pages.some(({ depth, outcome }) => depth === 0 && outcome && isAnswer(outcome))) return undefined;
  return `No page could be checked. ${whyNothing(pages, incompleteBecause, adviceFor)}`;
}

function isAnswer(outcome: Outcome): boolean {
  if (outcome.kind !== 'failed') return outcome.kind === 'gone';
  return ['status', 'redirect-loop', 'login-wall', 'crash'].includes(outcome.rule) && !isLockedOut(outcome);
}

function adviceFor({ kind, rule, reason }: Failure): string | undefined {
  // Waiting mends no certificate, and the reason names the flag for that.
  if (reason.includes('--insecure')) return undefined;
  if (kind === 'failed') return 'If it is still starting, add --wait-for-server 60s.';
  return rule === 'redirect' ? 'Sign in, or name that address as the seed.' : undefined;
}
