import type { Observation, Target } from '../rule.ts';

export function blankPage({ url, outcome }: Target): Observation[] {
  if (outcome.kind !== 'failed' || outcome.rule !== 'blank') return [];
  return [{ rule: 'blank-page', url, message: outcome.reason }];
}
