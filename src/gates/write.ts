import type { Job } from '../model/job.ts';
import { LIMITS } from '../model/limits.ts';
import { parseJson } from '../model/parse-json.ts';
import { actionGate } from './action.ts';
import { type Candidate, toCandidate } from './candidate.ts';
import { isGraphql, isMutation } from './graphql.ts';
import { parseHttpUrl } from './normalize.ts';
import { textMatcher } from './patterns.ts';
import { signOutGate } from './sign-out.ts';

/** A request that a page makes. */
export interface PageRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  postData?: string;
}

const READS = new Set(['GET', 'HEAD', 'OPTIONS']);
export const SIGN_OUT = 'a sign-out';
const WRITES = /^(?:PUT|PATCH|DELETE)$/i;
const FORM_TYPE = /^\s*(?:application\/x-www-form-urlencoded|multipart\/form-data)/i;
/** The start of a procedure's name, as in `/api/createOrder` or `/rpc/order.update`. */
const WRITING_NAME =
  /(?:^|\.)(?:[Cc]reate|[Uu]pdate|[Dd]elete|[Rr]emove|[Ss]ave|[Ss]et|[Aa]dd|[Mm]ark|[Ss]end)(?![a-z])|Mutation$/;
/** How Next.js, and how SvelteKit and Astro, call a function on the server. They mean that for writes. */
export const SERVER_ACTION_HEADER = /^next-action$/i;
const SERVER_ACTION_PATH = /\/(?:_app\/remote|_actions)\//;

const RENEWING_PATH = /\/(?:token|(?:(?:token|session)[-_]?)?(?:refresh|renew)(?:[-_]?(?:token|session))?)\/?$/i;
const RENEWING_BODY = /\bgrant_type\W{1,8}refresh_token\b|(?:^|&)(?:SAMLRe(?:quest|sponse)|id_token)=/;
/** What kind of write a request is, as a phrase for a person. Any other POST is taken for a query. */
export function writeGate(request: PageRequest): string | undefined {
  const url = parseHttpUrl(request.url);
  if (!url || request.method === 'OPTIONS') return undefined;
  const { method, postData = '' } = request;
  const command = commandIn(url);
  if (command) return command;
  if (READS.has(method)) return isMutation(url.searchParams.get('query')) ? 'a GraphQL mutation' : undefined;
  if (headerOf(request, SERVER_ACTION_HEADER) !== undefined || SERVER_ACTION_PATH.test(url.pathname))
    return 'a server action';
  if (renewsSession(request)) return undefined;
  const json = parseJson(postData);
  const overrides = [
    headerOf(request, /^x-(?:http-)?method(?:-override)?$/i),
    url.searchParams.get('_method'),
    (json as { _method?: unknown } | null | undefined)?._method,
  ];
  if (method !== 'POST' || overrides.some((name) => typeof name === 'string' && WRITES.test(name))) return 'a write';

  const operations = operationsIn(json, postData);
  if (operations.some((operation) => operation.writes)) return 'a GraphQL mutation';
  if (operations.length > 0) return undefined;
  // Search services label their JSON as a form, which spares them a preflight.
  if (json === undefined && FORM_TYPE.test(headerOf(request, /^content-type$/i) ?? '')) return 'a form post';
  return WRITING_NAME.test(url.pathname.split('/').findLast(Boolean) ?? '') ? 'named like a write' : undefined;
}

/** Stricter than `writeGate`, for what a click sends: of all POSTs, only a GraphQL query that shows its text is safe. */
export function couldWrite({ method, url, postData = '' }: PageRequest): boolean {
  if (READS.has(method)) {
    const candidate = toCandidate(new URL(url));
    return (signOutGate(true)(candidate) ?? actionGate(candidate)) !== undefined;
  }
  const isQuery = (entry: unknown): boolean => {
    const { query } = (entry ?? {}) as Record<string, unknown>;
    return typeof query === 'string' && isGraphql(query) && !isMutation(query);
  };
  return method !== 'POST' || ![parseJson(postData)].flat().every(isQuery);
}

/** A token refresh, or a sign-in host's answer on its way back to the site. */
export function renewsSession({ method, url, postData = '' }: PageRequest): boolean {
  return method === 'POST' && (RENEWING_PATH.test(new URL(url).pathname) || RENEWING_BODY.test(postData));
}

/** Whether one of the user's patterns lets the request through. */
export function isAllowed(
  { method, url }: PageRequest,
  { allowRequests = [], linearPatterns }: Pick<Job, 'allowRequests' | 'linearPatterns'>,
): boolean {
  if (allowRequests.length === 0 || (linearPatterns && url.length > LIMITS.urlLength)) return false;
  try {
    return textMatcher(allowRequests, linearPatterns)(`${method} ${url}`) !== undefined;
  } catch {
    // The patterns have used up their time, and a write is sent only on their word.
    return false;
  }
}

/** Routers mark theirs by a header, as Next.js does. */
export function isMarkedAsPrefetch(headers: Record<string, string>): boolean {
  return Object.entries(headers).some(([name, value]) => /prefetch/i.test(/purpose$/i.test(name) ? value : name));
}

function commandIn(url: URL): string | undefined {
  const candidate = toCandidate(url);
  // An app sends its token against forgery, and flags such as `reset`, with its reads too.
  const bare: Candidate = { ...candidate, parameters: candidate.parameters.filter(([name]) => name === 'action') };
  return signOutGate(false)(bare) ? SIGN_OUT : actionGate(bare);
}

function operationsIn(json: unknown, body: string): { writes: boolean }[] {
  if (json === undefined) {
    const query = new URLSearchParams(body).get('query') ?? body;
    return isGraphql(query) ? [{ writes: isMutation(query) }] : [];
  }
  return [json].flat().flatMap((entry) => {
    const { query, operationName, variables, extensions } = (entry ?? {}) as Record<string, unknown>;
    if (typeof query === 'string' && isGraphql(query)) return [{ writes: isMutation(query) }];
    // A persisted operation shows only its name.
    const isPersisted = typeof operationName === 'string' && (variables ?? extensions) !== undefined;
    return isPersisted ? [{ writes: WRITING_NAME.test(operationName) }] : [];
  });
}

export function headerOf({ headers = {} }: PageRequest, name: RegExp): string | undefined {
  return Object.entries(headers).find(([key]) => name.test(key))?.[1];
}
