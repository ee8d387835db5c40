import type { LoadPath, Outcome } from '../model/outcome.ts';
import { inert } from './inert.ts';

export const PATH_PHRASES: Record<LoadPath, string> = {
  full: 'full load',
  'in-app': 'in-app navigation',
  plain: 'plain HTTP',
  revalidated: 'revalidation',
  'not-due': 'an earlier visit (not due)',
};

export function formatOutcome(outcome: Outcome): string {
  return outcome.kind === 'indexed' ? 'indexed' : `${outcome.kind}: ${inert(outcome.reason)}`;
}
