import { statusOf } from '../../checks/rule.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { PageRecord } from '../../model/page-record.ts';

/** For a check that saw no page: why it cannot judge the site. A seed's 404, 500 or redirect loop is a finding instead. */
export function whyUnreachable(pages: PageRecord[], incompleteBecause: string[]): string | undefined {
  const seeds = pages.filter(({ depth }) => depth === 0);
  if (seeds.some(({ outcome }) => outcome && isAnswer(outcome))) return undefined;
  const { url, outcome } = seeds.find((seed) => seed.outcome?.kind === 'failed') ?? seeds.at(-1) ?? {};
  const start = 'No page could be checked.';
  if (!outcome || outcome.kind === 'indexed') return `${start} The crawl ended early: ${incompleteBecause.join('; ')}.`;
  return `${start} ${url}: ${outcome.reason}.${adviceFor(outcome)}`;
}

function isAnswer(outcome: Outcome): boolean {
  if (outcome.kind !== 'failed') return outcome.kind === 'gone';
  return ['status', 'redirect-loop', 'login-wall', 'crash'].includes(outcome.rule) && !isLocked(outcome);
}

function isLocked(outcome: Outcome): boolean {
  return [401, 403].includes(statusOf(outcome) ?? 0);
}

function adviceFor(outcome: Exclude<Outcome, { kind: 'indexed' }>): string {
  const { kind, rule } = outcome;
  if (isLocked(outcome)) return ' Sign in with --header, --basic-auth, --storage-state or --login.';
  if (rule === 'robots' && kind === 'skipped') return ' If the site is yours, add --ignore-robots.';
  // Waiting mends no certificate, and the reason names the flag for that.
  if (outcome.reason.includes('--insecure')) return '';
  if (kind === 'failed') return ' If it is still starting, add --wait-for-server 60s.';
  return rule === 'redirect' ? ' Sign in, or name that address as the seed.' : '';
}
