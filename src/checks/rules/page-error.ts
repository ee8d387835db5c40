import type { Complaint } from '../../model/inspection.ts';
import { isEcho, isHydrationMismatch } from '../complaints.ts';
import type { LinkTarget, Observation, Page } from '../rule.ts';

/** React throws for a hydration mismatch and then recovers, so that is left to `console-error`. */
export function pageError({ url, inspection }: Page): Observation[] {
  // HTML in place of a script does not parse, and `failed-request` says why.
  const isShell = ({ stack }: Complaint): boolean =>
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
      knownByMessage: true,
    }));
}

function wordingOf(message: string): string {
  return /^(null|undefined|)$/.test(message) ? 'an exception or a rejection that gives no reason' : message;
}

/** A page that crashes its tab, or that a development server covers with an error. */
export function pageCrash({ url, outcome }: LinkTarget): Observation[] {
  if (outcome.kind !== 'failed' || (outcome.rule !== 'crash' && outcome.rule !== 'dev-error')) return [];
  return [{ rule: 'page-error', url, message: outcome.reason }];
}
