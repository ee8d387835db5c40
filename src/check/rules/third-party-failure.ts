import { identityOf, requestFault } from '../request-fault.ts';
import { type LinkTarget, type Observation, type Page } from '../rule.ts';
import { isGone } from './broken-link.ts';

export function thirdPartyRequest({ inspection }: Page): Observation[] {
  return inspection.requests.flatMap((request) => {
    const message = request.own ? undefined : requestFault(request);
    return message ? [{ rule: 'third-party-failure', url: request.url, message, knownAs: identityOf(request) }] : [];
  });
}

/** A link to a site that is down. One that only turns robots away (403, 429, LinkedIn's 999) works for a person. */
export function thirdPartyLink({ url, outcome, external }: LinkTarget): Observation[] {
  if (!external || outcome.kind !== 'failed' || outcome.rule === 'too-large' || isGone({ outcome })) return [];
  const { status } = outcome;
  const isDown = status === undefined || (status >= 500 && status < 600);
  return isDown ? [{ rule: 'third-party-failure', url, message: `link failed: ${outcome.reason}` }] : [];
}
