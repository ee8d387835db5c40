import { type LinkTarget, type Observation } from '../rule.ts';

export function loginRequired({ url, outcome, external }: LinkTarget): Observation[] {
  if (external || outcome.kind !== 'failed') return [];
  const { status } = outcome;
  const isLocked = outcome.rule === 'login-wall' || status === 401 || status === 403;
  return isLocked ? [{ rule: 'login-required', url, message: outcome.reason }] : [];
}
