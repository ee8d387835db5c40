import type { LinkTarget, Observation } from '../rule.ts';

export function blankPage({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'failed' || outcome.rule !== 'blank') return [];
  return [{ rule: 'blank-page', url, message: outcome.reason }];
}
