import type { Observation, Page } from '../rule.ts';

/** A page that is dead or has failed has a worse finding already. */
export function missingTitle({ url, title, outcome }: Page): Observation[] {
  if (title !== '' || outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return [{ rule: 'missing-title', url, message: 'the page has no title' }];
}
