import type { PageError } from '../../model/inspection.ts';
import { isEcho, isHydrationMismatch } from '../page-errors.ts';
import type { LinkTarget, Observation, Page } from '../rule.ts';

/** In production React words every crash on the server alike, so only the page tells one from another. */
const SAYS_NOTHING = /An error occurred in the Server Components render/;

/** React throws for a hydration mismatch and then recovers, so that is left to `console-error`. */
export function pageError({ url, inspection }: Page): Observation[] {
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

/** A page that crashes its tab, or that shows an error in place of its content. */
export function pageCrash({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'failed' || (outcome.rule !== 'crash' && outcome.rule !== 'error-screen')) return [];
  return [{ rule: 'page-error', url, message: outcome.reason }];
}
