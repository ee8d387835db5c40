import { identityOf, requestFault } from '../request-fault.ts';
import type { Observation, Page, PageStandards } from '../rule.ts';

export function failedRequest({ outcome, inspection }: Page, { signedIn }: PageStandards): Observation[] {
  return inspection.requests.flatMap((request) => {
    const { url, own, type, status } = request;
    // That is how an app learns that nobody is signed in.
    const asksWhoIsThere = type === 'data' && status === 401 && !signedIn && outcome.kind !== 'failed';
    // The dead route is the finding, and its missing data only the cause.
    const explainsDeadRoute = type === 'data' && outcome.kind === 'gone' && (status === 404 || status === 410);
    const message = own && !asksWhoIsThere && !explainsDeadRoute ? requestFault(request) : undefined;
    return message ? [{ rule: 'failed-request', url, message, knownAs: identityOf(request) }] : [];
  });
}
