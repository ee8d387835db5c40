import type { Browser } from 'playwright';
import {
  headerOf,
  isMarkedAsPrefetch,
  type PageRequest,
  refusalOf,
  SERVER_ACTION_HEADER,
  SIGN_OUT,
} from '../../auth/guard/write.ts';
import { REFUSED_HEADER } from '../../model/stand-in.ts';
import type { VisitSettings } from '../../model/visit.ts';
import { joinCookies } from '../../net/join-cookies.ts';
import { CHALLENGE_HEADER } from './socket-auth.ts';

type Header = { name: string; value: string };
type HeaderMap = Record<string, string>;

/** The parts of CDP's `Fetch.requestPaused` that are read. */
export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: PageRequest & { urlFragment?: string; headers: HeaderMap; postDataEntries?: { bytes?: string }[] };
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: Header[];
}

/** Called with each refused request and the kind of write that it was. */
export type OnRefusal = (request: PageRequest, kind: string) => void;

const EMPTY_SUCCESS = {
  json: { type: 'application/json', text: '{"data":{}}' },
  serverAction: { type: 'text/x-component', text: '0:{"a":"$undefined","f":"","b":""}\n' },
};

/** A GET of one of these types is not an action, or has passed the URL gates already. */
const PLAIN_READS = new Set(['Document', 'Script', 'Stylesheet', 'Font']);

/**
 * Intercepts the requests of the whole browser, so that it also sees workers, windows and frames of other sites.
 * It adds the credentials of each hop's origin and refuses writes. The HTTP cache stays on.
 * A sign-in needs writes, so there only unsolicited ones are refused, such as a prefetch of the sign-out link.
 */
export async function guardBrowser(
  browser: Browser,
  settings: VisitSettings,
  onRefusal: OnRefusal,
  purpose: 'crawl' | 'sign-in' = 'crawl',
): Promise<void> {
  const cdp = await browser.newBrowserCDPSession();
  cdp.on('Fetch.requestPaused', (paused) => {
    const { requestId, request } = paused;
    const kind = whyRefused(paused, settings);
    const refusal = purpose === 'crawl' || isUnasked(paused, kind) ? kind : undefined;
    if (refusal) onRefusal(request, refusal);
    const decided = refusal
      ? cdp.send('Fetch.fulfillRequest', { requestId, ...stubResponse(paused) })
      : cdp.send('Fetch.continueRequest', { requestId, headers: headersFor(request, settings) });
    // The CDP call fails if the request is gone already.
    decided.catch(() => {});
  });
  await cdp.send('Fetch.enable');
}

/** Why a signed-in page may not send a request, if so. */
export function whyRefused({ request, resourceType }: PausedRequest, settings: VisitSettings): string | undefined {
  if (request.method === 'GET' && PLAIN_READS.has(resourceType)) return undefined;
  const parts = request.postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  return refusalOf({ ...request, postData: request.postData ?? (parts && Buffer.concat(parts).toString()) }, settings);
}

function isUnasked({ request, resourceType }: PausedRequest, kind: string | undefined): boolean {
  if (request.method !== 'GET' || resourceType === 'Document') return false;
  return kind === SIGN_OUT || isMarkedAsPrefetch(request.headers);
}

/** An empty success, since an error would make the page throw or retry. A form gets a 204, which does not navigate. */
function stubResponse({ request, resourceType }: PausedRequest) {
  const origin = headerOf(request, /^origin$/i);
  const { type, text } = EMPTY_SUCCESS[headerOf(request, SERVER_ACTION_HEADER) === undefined ? 'json' : 'serverAction'];
  const isForm = resourceType === 'Document';
  return {
    responseCode: isForm ? 204 : 200,
    responseHeaders: toList({
      'content-type': type,
      'cache-control': 'no-store',
      [REFUSED_HEADER]: '1',
      'access-control-allow-origin': origin ?? '*',
      'access-control-allow-credentials': 'true',
      'access-control-expose-headers': REFUSED_HEADER,
    }),
    body: isForm ? '' : Buffer.from(text).toString('base64'),
  };
}

/** The headers with credentials, for this hop alone. `undefined` leaves the page's own headers as they are. */
function headersFor({ url, headers }: PausedRequest['request'], { credentials }: VisitSettings): Header[] | undefined {
  const added = credentials[URL.parse(url)?.origin ?? ''];
  if (!added) return undefined;
  const own = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (own[CHALLENGE_HEADER]) {
    const unsent = [CHALLENGE_HEADER, 'authorization'];
    return toList({ ...own, ...added }).filter(({ name }) => !unsent.includes(name));
  }
  // As in any browser, an app's own token takes the place of basic authentication.
  const token = added.authorization?.startsWith('Basic ') && own.authorization;
  const cookie = added.cookie && joinCookies(added.cookie, own.cookie);
  return toList({ ...own, ...added, ...(cookie && { cookie }), ...(token && { authorization: token }) });
}

function toList(headers: HeaderMap): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
