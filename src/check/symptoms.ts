import type { Inspection, PageError, TroubledRequest } from '../model/inspection.ts';
import { withoutQuery } from '../model/url-parts.ts';
import { identityOf, requestFault } from './request-fault.ts';
import { stableMessage, withoutCacheBusters } from './stable.ts';

/** A name for each thing that went wrong, which it has on every page that suffers from it. */
export function symptomsOf({ exceptions, consoleErrors, requests }: Inspection): string[] {
  return [...[...exceptions, ...consoleErrors].map(wordingOf), ...requests.filter(requestFault).map(addressOf)];
}

/** What the second of two tries shares with the first, or with the symptoms that are `confirmed` already. */
export function recurring(first: Inspection, second: Inspection, confirmed: ReadonlySet<string>): Inspection {
  // A message or a query may hold anything random, so the place in the code or the path will do.
  const recurs = (before: PageError[]) => (pageError: PageError) =>
    confirmed.has(wordingOf(pageError)) ||
    before.some((other) => wordingOf(other) === wordingOf(pageError) || placeOf(other) === (placeOf(pageError) ?? ''));
  const paths = new Set(first.requests.filter(requestFault).map(pathOf));
  return {
    ...second,
    exceptions: second.exceptions.filter(recurs(first.exceptions)),
    consoleErrors: second.consoleErrors.filter(recurs(first.consoleErrors)),
    requests: second.requests.filter((request) => confirmed.has(addressOf(request)) || paths.has(pathOf(request))),
    waitedMs: Math.min(first.waitedMs, second.waitedMs),
  };
}

function wordingOf({ message }: PageError): string {
  return stableMessage(message, []);
}

function placeOf({ stack: [frame] }: PageError): string | undefined {
  return frame && `${frame.file}:${frame.line}:${frame.column}`;
}

function addressOf(request: TroubledRequest): string {
  return `${request.method} ${withoutCacheBusters(identityOf(request))}`;
}

function pathOf({ method, url }: TroubledRequest): string {
  return `${method} ${withoutQuery(url)}`;
}
