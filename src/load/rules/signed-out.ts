import type { Outcome } from '../../model/outcome.ts';
import type { PageContent } from '../../model/page-content.ts';
import type { Visit } from '../../model/visit.ts';

/** `wall`: the page was withheld. `hint`: it may have been, or it is just the page for changing a password. */
export type SignedOut = 'wall' | 'hint';

/** What in a visit says that the site does not know its visitor. */
export function signOfSignedOut(
  visit: Visit,
  outcome: Outcome,
  reading: PageContent | undefined,
): SignedOut | undefined {
  if (outcome.kind === 'failed' && outcome.rule === 'login-wall') return 'wall';
  if (visit.kind === 'answered' && visit.status === 401) return 'wall';
  if (visit.kind === 'answered') return visit.status === 403 ? 'hint' : undefined;
  if (visit.kind !== 'loaded') return undefined;
  // After a token refresh the same request is made again, and only its last answer counts.
  const answers = new Map(visit.resources.filter(({ own }) => own).map(({ url, status }) => [url, status]));
  return reading?.asksForPassword || [...answers.values()].includes(401) ? 'hint' : undefined;
}
