import { refusalOf } from '../auth/guard/write.ts';
import type { NetworkSettings } from '../model/visit.ts';
import { parseHttpUrl } from '../url/normalize.ts';
import { Connections } from './connections.ts';
import { ACCEPT_ENCODING, type HttpResponse, isRedirect, toHttpResponse } from './http-response.ts';
import { joinCookies } from './join-cookies.ts';

/** For a file that is no page: robots.txt, a script, an image. RFC 9309 asks for as many. */
export const MAX_FILE_REDIRECTS = 5;

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

type Awaitable<T> = T | Promise<T>;

/** What may differ from one hop of a redirect chain to the next. */
export interface HopOptions {
  headers?: Record<string, string>;
  /** Leaves out the credentials that the job has for this origin. */
  isAnonymous?: boolean;
}

export interface FetchOptions extends HopOptions {
  signal: AbortSignal;
  method?: string;
  body?: string | Buffer;
  /** The URL is a page that has passed the URL gates, which are stricter than the write guard but let a seed through. */
  isAdmitted?: boolean;
  /** Awaited before each request. It may throttle, or throw to refuse the URL. This or `onRedirect` limits the chain. */
  beforeHop?: (url: string, redirects: number) => Awaitable<HopOptions>;
  /**
   * The gate for each redirect: it returns the URL to request next, or nothing to end with the redirect, less its
   * body. `target` is absent unless `Location` is an http(s) URL. Without a gate, nothing is followed.
   */
  onRedirect?: (target: URL | undefined, from: HttpResponse, redirects: number) => Awaitable<string | undefined>;
}

/** Every HTTP request from Node passes here. It rejects a request that a signed-in browser would not send. */
export class Fetcher {
  readonly #settings: NetworkSettings;
  readonly #connections: Connections;

  constructor(settings: NetworkSettings) {
    this.#settings = settings;
    this.#connections = new Connections(settings);
  }

  /** For Meilisearch or a webhook. The site's credentials, its write guard and `--insecure` do not apply. */
  static forService({
    userAgent,
    proxy,
    publicOnly,
  }: Pick<NetworkSettings, 'userAgent' | 'proxy' | 'publicOnly'>): Fetcher {
    return new Fetcher({ userAgent, proxy, publicOnly, insecure: false, credentials: {} });
  }

  /** Resolves when the headers have arrived. The signal goes on to cover the body. */
  async fetch(first: string, options: FetchOptions): Promise<HttpResponse> {
    for (let url = first, redirects = 0; ; redirects++) {
      const response = await this.#send(url, { ...options, ...(await options.beforeHop?.(url, redirects)) });
      if (!options.onRedirect || !isRedirect(response.status, response.headers)) return response;
      response.discard();
      const next = await options.onRedirect(parseHttpUrl(response.headers.location ?? '', url), response, redirects);
      if (next === undefined) return response;
      url = next;
    }
  }

  /** The status and the headers, without the body. */
  async fetchHeaders(url: string, options: FetchOptions): Promise<Pick<HttpResponse, 'status' | 'headers'>> {
    const response = await this.fetch(url, options);
    response.discard();
    return response;
  }

  /** Rejects unless a connection for this URL can be made. It sends no request. */
  async checkConnect(url: string, signal: AbortSignal): Promise<void> {
    await this.#connections.check(new URL(url), signal);
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  async #send(address: string, options: FetchOptions): Promise<HttpResponse> {
    const { method = 'GET', body, signal } = options;
    const refusal = options.isAdmitted ? undefined : refusalOf({ method, url: address }, this.#settings);
    if (refusal) throw new Error(`not sent: ${refusal}`);

    const url = new URL(address);
    const { userAgent, credentials } = this.#settings;
    const headers: Record<string, string> = {
      'user-agent': userAgent,
      accept: ACCEPT,
      'accept-encoding': ACCEPT_ENCODING,
    };
    for (const [name, value] of Object.entries(options.headers ?? {})) headers[name.toLowerCase()] = value;
    const own = options.isAnonymous ? undefined : credentials[url.origin];
    const cookie = joinCookies(own?.cookie, headers.cookie);
    Object.assign(headers, own, cookie && { cookie });
    return toHttpResponse(address, await this.#connections.send(url, { method, headers, body }, signal));
  }
}

/** The redirect gate for a file that may be on any host. */
export const followFile: FetchOptions['onRedirect'] = (target, _from, redirects) =>
  redirects < MAX_FILE_REDIRECTS ? target?.href : undefined;
