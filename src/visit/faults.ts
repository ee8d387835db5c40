import type { Fault } from '../model/fault.ts';
import { withoutQuery } from '../model/url-parts.ts';
import type { LoadedPage, Resource } from '../model/visit.ts';
import { shapeOf } from '../model/work-key.ts';
import { sha256 } from '../runtime/sha256.ts';

const MAX_FAULTS = 50;
const MAX_EXCEPTION_CHARS = 200;
/** A time stamp, a build's hash or a session's id: six or more letters and digits, with a digit among them. */
const VOLATILE = /\b(?=[a-z]{0,64}\d)[a-z\d]{6,}\b/gi;
/** What is left of a UUID or a like id after that. It may as well be a slug, so it is masked only from run to run. */
const LONG_ID = /(?<![\w-])(?=[\w-]{0,64}\d)[\w-]{16,}/g;

type Problem = Pick<Fault, 'kind' | 'reason'>;

/** All that went wrong on a page, on any origin, the site's own first. A later success makes up for a failure. */
export function faultsOf({ resources, withheld = [], boot, errors, address, unread }: LoadedPage): Fault[] {
  const { origin } = new URL(address);
  const byRequest = new Map<string, Fault>();
  const answered = new Set<string>();
  // An app may remember what failed on an earlier route, and not ask again. Such a request is not this page's own.
  const earlier = (boot?.fetchedBefore ?? []).flatMap((resource) =>
    isUnanswered(resource) ? [] : { ...resource, own: false },
  );

  for (const resource of [...earlier, ...resources, ...withheld]) {
    const request = requestName(resource, origin);
    const problem = withheld.includes(resource) ? WITHHELD : problemOf(resource);
    // A poll is nearly always caught with one round under way.
    if (isUnanswered(resource) && answered.has(request)) continue;
    if (problem) byRequest.set(request, requestFault(resource, request, problem));
    else if (resource.status !== undefined) {
      answered.add(request);
      byRequest.delete(request);
    }
  }

  const requests = [...byRequest.values()].sort((a, b) => Number(!a.ownPath) - Number(!b.ownPath));
  const faults = [...(unread?.partly ? [PARTLY_READ] : []), ...requests, ...errors.map(exceptionFault)];
  return [...new Map(faults.map((fault) => [fault.id, fault])).values()].slice(0, MAX_FAULTS);
}

const PARTLY_READ: Fault = { id: 'partly', kind: 'withheld', reason: 'the page was only partly read' };
const WITHHELD: Problem = { kind: 'withheld', reason: 'not sent' };

function problemOf({ type, status, error, refused, isHtml, isStalled }: Resource): Problem | undefined {
  if (refused) return WITHHELD;
  if (status !== undefined && status >= 400) {
    const reason = `HTTP ${status}`;
    if (status >= 500 || status === 429) return { kind: 'unavailable', reason };
    return { kind: type === 'data' && (status === 404 || status === 410) ? 'no-data' : 'rejected', reason };
  }
  if (isHtml) return { kind: 'rejected', reason: 'answered with a web page' };
  // The page gave it up, perhaps for a time-out of its own.
  if (error === 'aborted')
    return status === undefined ? { kind: 'rejected', reason: 'given up unanswered' } : undefined;
  if (error !== undefined) return { kind: type === 'socket' ? 'rejected' : 'unavailable', reason: error };
  const isOpen = type !== 'socket' && (status === undefined || isStalled);
  return isOpen ? { kind: 'unanswered', reason: 'no answer' } : undefined;
}

function isUnanswered({ status, error = 'aborted' }: Resource): boolean {
  return status === undefined && error === 'aborted';
}

/** The same on every visit, and for a preview of the site on another origin. */
function requestName({ method, url, bodyHash }: Resource, pageOrigin: string): string {
  const address = url.startsWith(`${pageOrigin}/`) ? url.slice(pageOrigin.length) : url;
  return `${method} ${maskVolatile(address)} ${bodyHash ?? ''}`;
}

export function maskVolatile(text: string): string {
  return text.replace(VOLATILE, '0');
}

function requestFault({ url, own, type }: Resource, request: string, { kind, reason }: Problem): Fault {
  const path = withoutQuery(url);
  // A long poll's cursor differs from visit to visit.
  const id = shortHash((kind === 'unanswered' ? `open ${shapeOf(request)}` : request).replace(LONG_ID, '0'));
  return {
    id,
    kind,
    reason: `${path}: ${reason}`,
    ...(own && { ownPath: path }),
    ...(own && (type === 'script' || type === 'style') && { isCode: true }),
  };
}

function exceptionFault(message: string): Fault {
  const summary = (message.split('\n')[0] ?? '').slice(0, MAX_EXCEPTION_CHARS);
  return { id: shortHash(maskVolatile(summary)), kind: 'exception', reason: `uncaught ${summary}` };
}

function shortHash(text: string): string {
  return sha256(text).slice(0, 8);
}
