import type { LinkTarget, Observation } from '../rule.ts';

export function redirectLoop({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed' || outcome.rule !== 'redirect-loop') return [];
  return [{ rule: 'redirect-loop', url, message: outcome.reason }];
}
