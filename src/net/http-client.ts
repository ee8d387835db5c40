import { refusalOf } from '../auth/guard/write.ts';
import type { NetworkSettings } from '../model/visit.ts';
import { Connections } from './connections.ts';
import { ACCEPT_ENCODING } from './content-encoding.ts';
import { type HttpResponse, toHttpResponse } from './http-response.ts';
import { joinCookies } from './join-cookies.ts';
import { send } from './send.ts';

export { BodyTooLargeError } from './byte-stream.ts';
export type { HttpResponse } from './http-response.ts';

export interface RequestOptions {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** Leaves out the credentials that the job has for this origin. */
  isAnonymous?: boolean;
  /** It is a page that has passed the URL gates, which are stricter than the guard but let a seed through. */
  isAdmitted?: boolean;
}

export interface HttpClient {
  /** One hop: a redirect is an answer like any other, so that the caller can gate where it leads. */
  get(url: string, options: RequestOptions): Promise<HttpResponse>;
  head(url: string, options: RequestOptions): Promise<Pick<HttpResponse, 'status' | 'headers'>>;
  close(): Promise<void>;
}

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

/**
 * Built on `node:http`, which starts faster than `fetch` and spends less on each request. It rejects a request that
 * a signed-in browser would not send.
 */
export function createHttpClient(settings: NetworkSettings): HttpClient {
  const connections = new Connections(settings);
  const defaults = { 'user-agent': settings.userAgent, accept: ACCEPT, 'accept-encoding': ACCEPT_ENCODING };

  async function request(
    method: string,
    text: string,
    { signal, headers = {}, isAnonymous, isAdmitted }: RequestOptions,
  ): Promise<HttpResponse> {
    const url = new URL(text);
    const refusal = isAdmitted ? undefined : refusalOf({ method, url: text }, settings);
    if (refusal) throw new Error(`not sent: ${refusal}`);
    const route = await connections.routeTo(url);
    const own = withCredentials(headers, isAnonymous ? {} : settings.credentials[url.origin]);
    return toHttpResponse(await send({ ...route, method, headers: { ...route.headers, ...defaults, ...own } }, signal));
  }

  return {
    get: (url, options) => request('GET', url, options),
    async head(url, options) {
      const response = await request('HEAD', url, options);
      response.discard();
      return response;
    },
    close: () => connections.close(),
  };
}

function withCredentials(
  given: Record<string, string>,
  credentials: Record<string, string> = {},
): Record<string, string> {
  const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
  const cookie = joinCookies(credentials.cookie, headers.cookie);
  return { ...headers, ...credentials, ...(cookie && { cookie }) };
}
