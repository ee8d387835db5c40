import type { LinkTarget, Observation } from '../rule.ts';

export function timeout({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed' || outcome.rule !== 'timeout') return [];
  return [{ rule: 'timeout', url, message: outcome.reason }];
}
