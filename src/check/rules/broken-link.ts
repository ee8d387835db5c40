import { type LinkTarget, type Observation } from '../rule.ts';

/** Another site's link is broken only if that site says so, or is no more. */
export function brokenLink({ url, outcome, external }: LinkTarget): Observation[] {
  if (outcome.kind !== 'gone' && outcome.kind !== 'failed') return [];
  if (outcome.rule !== 'status' && outcome.rule !== 'network' && outcome.rule !== 'robots') return [];
  const { status } = outcome;
  const isBroken = external ? isGone({ outcome }) : status !== 401 && status !== 403;
  return isBroken ? [{ rule: 'broken-link', url, message: outcome.reason }] : [];
}

export function isGone({ outcome }: Pick<LinkTarget, 'outcome'>): boolean {
  return outcome.kind === 'gone' || (outcome.kind === 'failed' && outcome.reason.startsWith('host not found'));
}
