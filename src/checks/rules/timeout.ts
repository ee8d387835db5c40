import type { Observation, Target } from '../rule.ts';

export function timeout({ url, outcome, external }: Target): Observation[] {
  if (external || outcome.kind !== 'failed' || outcome.rule !== 'timeout') return [];
  return [{ rule: 'timeout', url, message: outcome.reason }];
}
