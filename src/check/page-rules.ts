import type { TroubledRequest } from '../model/inspection.ts';
import { forbiddenText, missingElement } from './assertions.ts';
import { isEcho, isHydrationMismatch } from './page-errors.ts';
import { identityOf, requestFault } from './request-fault.ts';
import { routeOf } from './routes.ts';
import type { Observation, Page, PageRule, PageStandards } from './rule.ts';

/** Asked of every page that was shown, as `Crashes` is. */
export const PAGE_RULES: PageRule[] = [
  failedRequest,
  forbiddenText,
  missingElement,
  a11y,
  apiError,
  consoleError,
  mixedContent,
  missingTitle,
  slowPage,
  thirdPartyRequest,
];

/** What a page was still waiting for when it timed out belongs to that finding. */
function requestsOf({ outcome, inspection: { requests } }: Page): TroubledRequest[] {
  const hasTimedOut = outcome.kind === 'failed' && outcome.rule === 'timeout';
  return requests.filter(({ isUnanswered }) => !(hasTimedOut && isUnanswered));
}

function failedRequest(page: Page, { signedIn }: PageStandards): Observation[] {
  const { outcome } = page;
  return requestsOf(page).flatMap((request) => {
    const { url, own, type, status } = request;
    // That is how an app learns that nobody is signed in.
    const asksWhoIsThere = type === 'data' && status === 401 && !signedIn && outcome.kind !== 'failed';
    // The dead route is the finding, and its missing data only the cause.
    const explainsDeadRoute = type === 'data' && outcome.kind === 'gone' && (status === 404 || status === 410);
    const message = own && !asksWhoIsThere && !explainsDeadRoute ? requestFault(request) : undefined;
    return message ? [{ rule: 'failed-request', url, message, knownAs: identityOf(request) }] : [];
  });
}

/** A baseline knows a hydration mismatch by its route too, since frameworks word them all alike. */
function consoleError({ url, outcome, inspection }: Page): Observation[] {
  if (outcome.kind === 'gone') return [];
  const { consoleErrors, exceptions } = inspection;
  // Frameworks log what they are about to throw.
  const logged = consoleErrors.filter(({ message }) => !exceptions.some((thrown) => thrown.message === message));
  return [...logged, ...exceptions.filter(isHydrationMismatch)]
    .filter((pageError) => pageError.message !== '' && !isEcho(pageError, inspection))
    .map((pageError) => {
      const { message, stack } = pageError;
      const observation = { rule: 'console-error', url, message, stack, knownByMessage: true } as const;
      return isHydrationMismatch(pageError)
        ? { ...observation, message: `hydration mismatch: ${message}`, route: routeOf(url) }
        : observation;
    });
}

function mixedContent({ inspection }: Page): Observation[] {
  return inspection.insecureUrls.map((url) => ({
    rule: 'mixed-content',
    url,
    message: 'requested without TLS by an https page',
  }));
}

/** A page that is dead or has failed has a worse finding already. */
function missingTitle({ url, title, outcome }: Page): Observation[] {
  if (title !== '' || outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return [{ rule: 'missing-title', url, message: 'the page has no title' }];
}

/** Goes by the server's time alone, since the rest depends on the machine that runs the check. */
function slowPage({ url, outcome, inspection: { waitedMs } }: Page, { slowPageMs }: PageStandards): Observation[] {
  if (waitedMs <= slowPageMs || outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return [{ rule: 'slow-page', url, message: `waited ${(waitedMs / 1000).toFixed(1)}s for the server` }];
}

function thirdPartyRequest(page: Page): Observation[] {
  return requestsOf(page).flatMap((request) => {
    const message = request.own ? undefined : requestFault(request);
    return message ? [{ rule: 'third-party-failure', url: request.url, message, knownAs: identityOf(request) }] : [];
  });
}

function apiError({ inspection, outcome }: Page): Observation[] {
  if (outcome.kind === 'gone') return [];
  return inspection.requests.flatMap((request) => {
    const { url, method, errorInBody } = request;
    const message = `${method} request was answered with success, and with the error "${errorInBody}"`;
    return errorInBody === undefined ? [] : [{ rule: 'api-error', url, message, knownAs: identityOf(request) }];
  });
}

function a11y({ url, inspection: { violations = [] }, outcome }: Page): Observation[] {
  if (outcome.kind === 'gone' || outcome.kind === 'failed') return [];
  return violations.map(({ rule, help, component, selector }) => ({
    rule: 'a11y',
    url,
    message: `${help} (${rule}): ${component}`,
    knownAs: `${rule} ${component}`,
    spotlight: { selector },
  }));
}
