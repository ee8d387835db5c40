import type { LinkTarget, Observation } from '../rule.ts';

export function soft404({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'gone' || outcome.rule !== 'soft-404') return [];
  return [{ rule: 'soft-404', url, message: outcome.reason.replace(/^soft 404: /, '') }];
}
