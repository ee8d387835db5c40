import { formatCount } from '../model/count.ts';
import type { PageError } from '../model/inspection.ts';
import { isEcho, isHydrationMismatch } from './page-errors.ts';
import { identityOf, requestFault } from './request-fault.ts';
import type { Observation, Page, PageRule, PageStandards } from './rule.ts';

/** Asked of every page that was shown. */
export const PAGE_RULES: PageRule[] = [
  pageError,
  failedRequest,
  consoleError,
  mixedContent,
  missingTitle,
  slowPage,
  thirdPartyRequest,
];

/** In production React words every crash on the server alike, so only the page tells one from another. */
const SAYS_NOTHING = /An error occurred in the Server Components render/;

/** React throws for a hydration mismatch and then recovers, so that is left to `console-error`. */
function pageError({ url, inspection }: Page): Observation[] {
  // HTML in place of a script does not parse, and `failed-request` says why.
  const isShell = ({ stack }: PageError): boolean =>
    inspection.requests.some(
      (request) => request.isHtml && request.type === 'script' && request.url === stack[0]?.file,
    );
  return inspection.exceptions
    .filter((exception) => !isHydrationMismatch(exception) && !isEcho(exception, inspection) && !isShell(exception))
    .map(({ message, stack }) => ({
      rule: 'page-error',
      url,
      message: wordingOf(message),
      stack,
      knownByMessage: !SAYS_NOTHING.test(message),
    }));
}

function wordingOf(message: string): string {
  return /^(null|undefined|)$/.test(message) ? 'an exception or a rejection that gives no reason' : message;
}

function failedRequest({ outcome, inspection }: Page, { signedIn }: PageStandards): Observation[] {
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

function consoleError({ url, outcome, inspection }: Page): Observation[] {
  if (outcome.kind === 'gone') return [];
  const { consoleErrors, exceptions } = inspection;
  // Frameworks log what they are about to throw.
  const logged = consoleErrors.filter(({ message }) => !exceptions.some((thrown) => thrown.message === message));
  return [...logged, ...exceptions.filter(isHydrationMismatch)]
    .filter((pageError) => pageError.message !== '' && !isEcho(pageError, inspection))
    .map((pageError) => ({
      rule: 'console-error',
      url,
      message: isHydrationMismatch(pageError) ? `hydration mismatch: ${pageError.message}` : pageError.message,
      stack: pageError.stack,
      knownByMessage: true,
    }));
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

function thirdPartyRequest({ inspection }: Page): Observation[] {
  return inspection.requests.flatMap((request) => {
    const message = request.own ? undefined : requestFault(request);
    return message ? [{ rule: 'third-party-failure', url: request.url, message, knownAs: identityOf(request) }] : [];
  });
}

export function minPages(seed: string, pages: number, least: number): Observation[] {
  if (pages >= least) return [];
  const found = formatCount(pages, 'page');
  return [{ rule: 'min-pages', url: seed, message: `found ${found}, and --min-pages asks for at least ${least}` }];
}
