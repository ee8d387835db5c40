import { actionGate, signOutGate } from '../../gates/action.ts';
import { type Candidate, toCandidate } from '../../gates/candidate.ts';
import { textMatcher } from '../../gates/patterns.ts';
import { actionIn } from '../../model/actions.ts';
import { type Access, type Guards, isSignedIn } from '../../model/job.ts';
import { LIMITS } from '../../model/limits.ts';
import { parseJson } from '../../model/parse-json.ts';
import { parseHttpUrl } from '../../url/normalize.ts';
import { isMutation } from './graphql.ts';
import { graphqlIn, isNamedAsRead, renewsSession } from './reads.ts';

/** A request that a page makes, or that the crawler makes on its behalf. */
export interface PageRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  postData?: string;
}

type Allowance = Pick<Access, 'allowRequests'> & Pick<Guards, 'linearPatterns'>;
export type GuardSettings = Allowance & Parameters<typeof isSignedIn>[0];

export const SIGN_OUT = 'a sign-out';
/** The methods that HTTP defines as safe. */
const SAFE_METHOD = /^(?:GET|HEAD|OPTIONS|QUERY|SEARCH|PROPFIND|REPORT)$/i;
/** How Next.js, and how SvelteKit and Astro, call a function on the server. They mean that for writes. */
export const SERVER_ACTION_HEADER = /^next-action$/i;
const SERVER_ACTION_PATH = /\/(?:_app\/remote|_actions)\//;

/** The one guard of a signed-in crawl, for the browser and for Node: why a request may not be sent, if so. */
export function refusalOf(request: PageRequest, settings: GuardSettings): string | undefined {
  return isSignedIn(settings) && !isAllowed(request, settings) ? writeGate(request) : undefined;
}

/** Why a request could change something, as a phrase for a person. Nothing means that it is shown to be a read. */
export function writeGate(request: PageRequest): string | undefined {
  const url = parseHttpUrl(request.url);
  if (!url || request.method === 'OPTIONS') return undefined;
  const command = commandIn(toCandidate(url));
  if (command) return command;
  if (isMutation(url.searchParams.get('query'))) return 'a GraphQL mutation';

  const { method, postData = '' } = request;
  const override = overriddenMethod(request, url);
  if (override !== undefined && override !== 'POST' && !SAFE_METHOD.test(override)) return 'a write';
  if (SAFE_METHOD.test(method)) return undefined;
  if (method !== 'POST') return 'a write';
  if (headerOf(request, SERVER_ACTION_HEADER) !== undefined || SERVER_ACTION_PATH.test(url.pathname))
    return 'a server action';

  const documents = graphqlIn(postData);
  if (documents) return documents.some(isMutation) ? 'a GraphQL mutation' : undefined;
  const isRead = override === 'GET' || renewsSession(url, postData) || isNamedAsRead(url, postData);
  return isRead ? undefined : 'nothing shows it to be a read';
}

/** For what a click sends, signed in or not. There a flag such as `?reset=1` is a command too. */
export function couldWrite(request: PageRequest, settings: Allowance): boolean {
  if (isAllowed(request, settings)) return false;
  const isLinkToAction = request.method === 'GET' && actionGate(toCandidate(new URL(request.url))) !== undefined;
  return isLinkToAction || writeGate(request) !== undefined;
}

/** Routers mark theirs by a header, as Next.js does. */
export function isMarkedAsPrefetch(headers: Record<string, string>): boolean {
  return Object.entries(headers).some(([name, value]) => /prefetch/i.test(/purpose$/i.test(name) ? value : name));
}

export function headerOf({ headers = {} }: PageRequest, name: RegExp): string | undefined {
  return Object.entries(headers).find(([key]) => name.test(key))?.[1];
}

/** Whether one of the user's patterns lets the request through. */
function isAllowed({ method, url }: PageRequest, { allowRequests = [], linearPatterns }: Allowance): boolean {
  if (allowRequests.length === 0 || (linearPatterns && url.length > LIMITS.urlLength)) return false;
  try {
    return textMatcher(allowRequests, linearPatterns)(`${method} ${url}`) !== undefined;
  } catch {
    // The patterns have used up their time, and a write is sent only on their word.
    return false;
  }
}

function commandIn(candidate: Candidate): string | undefined {
  // An app sends its token against forgery, and options such as `reset` or `disable_cache`, with its reads too.
  const isCommand = ([name]: [string, string]): boolean => {
    const action = actionIn(name);
    return name === 'action' || (name !== 'reset' && action?.objectWords === 0 && action.kind !== 'ambiguous');
  };
  const bare = { ...candidate, parameters: candidate.parameters.filter(isCommand) };
  return signOutGate(bare) ? SIGN_OUT : actionGate(bare);
}

function overriddenMethod(request: PageRequest, url: URL): string | undefined {
  const { postData = '' } = request;
  const names = [
    headerOf(request, /^x-(?:http-)?method(?:-override)?$/i),
    url.searchParams.get('_method'),
    (parseJson(postData) as { _method?: unknown } | null | undefined)?._method,
    new URLSearchParams(postData).get('_method'),
  ].flatMap((name) => (typeof name === 'string' ? name.toUpperCase() : []));
  return names.find((name) => name !== 'GET') ?? names[0];
}
