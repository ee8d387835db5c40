import pLimit from 'p-limit';
import { LIMITS } from '../../model/limits.ts';
import type { Cookie } from '../../model/session.ts';
import type { Visit, VisitEnd, Visitor, VisitRequest, VisitSettings } from '../../model/visit.ts';
import { BodyTooLargeError } from '../../net/byte-stream.ts';
import { CookieJar } from '../../net/cookie-jar.ts';
import { DeadlineError, withDeadline } from '../../net/deadline.ts';
import { Fetcher } from '../../net/fetcher.ts';
import type { HttpResponse } from '../../net/http-response.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { PrivateAddressError } from '../../net/public-only.ts';
import { requestUrl } from '../../url/normalize.ts';
import { acceptLanguage, nextAcceptLanguage } from '../accept-language.ts';
import { BODY_TOO_LARGE, holdsPage, recordedHeaders } from '../answer.ts';
import { PLAIN_REQUESTS } from '../capacity.ts';
import { Hops } from '../hops.ts';
import type { Spacing } from '../spacing.ts';
import { conditionalHeaders, fileDateOf, isSameFile } from '../validator.ts';

/** Reads pages over plain HTTP: no script runs. */
export class PlainVisitor implements Visitor {
  readonly #settings: VisitSettings;
  readonly #spacing: Spacing;
  readonly #fetcher: Fetcher;
  readonly #limit: ReturnType<typeof pLimit>;
  /** Origins where a 304 to a date costs more to confirm than the page costs to fetch and compare by its hash. */
  readonly #hashOnlyOrigins = new Set<string>();

  constructor(settings: VisitSettings, spacing: Spacing) {
    this.#settings = settings;
    this.#spacing = spacing;
    this.#fetcher = new Fetcher(settings);
    this.#limit = pLimit(settings.concurrency ?? PLAIN_REQUESTS);
  }

  /** A 304 to the request's validator is returned only if it is shown to stand for the same file. */
  visit(request: VisitRequest, signal: AbortSignal): Promise<Visit> {
    return this.#limit(async () => {
      const { validator, ...unconditional } = request;
      if (!validator || (validator.etag === undefined && this.#hashOnlyOrigins.has(new URL(request.url).origin))) {
        return this.#fetch(unconditional, signal);
      }
      const visit = await this.#fetch(request, signal);
      if (visit.kind !== 'answered' || visit.status !== 304) return visit;
      const isSame = await isSameFile(validator, visit, () => this.#askDate(request, signal));
      return isSame ? visit : this.#fetch(unconditional, signal);
    });
  }

  close(): Promise<void> {
    return this.#fetcher.close();
  }

  async #fetch(
    request: VisitRequest,
    signal: AbortSignal,
    language = acceptLanguage(this.#settings.locale),
  ): Promise<Visit> {
    await this.#spacing.wait(request, signal);
    const startedAt = performance.now();
    const hops = new Hops(request, this.#settings.trustOrigins);
    const setCookies: Cookie[] = [];
    const follow = (deadline: AbortSignal): Promise<VisitEnd> =>
      this.#follow(request, { hops, setCookies }, language, deadline);
    const end = await withDeadline(this.#settings.timeoutMs, signal, follow).catch((error: unknown) => {
      signal.throwIfAborted();
      return failureOf(error);
    });
    const next = nextAcceptLanguage(language, this.#settings.locale, { url: request.url, hops: hops.taken, end });
    if (next !== undefined) return this.#fetch(request, signal, next);
    const durationMs = performance.now() - startedAt;
    const state = request.captureSession && { setCookies };
    return { url: request.url, path: 'plain', hops: hops.taken, durationMs, ...state, ...end };
  }

  /** The page's `Last-Modified`, by a HEAD request. */
  async #askDate(request: VisitRequest, signal: AbortSignal): Promise<string | undefined> {
    const { url, session, spacingMs } = request;
    const { origin } = new URL(url);
    // On a throttled site, a second request for every page would double the crawl's time.
    if (spacingMs === 0) {
      const jar = await CookieJar.of(session?.cookies);
      const headers = { 'accept-language': acceptLanguage(this.#settings.locale), ...jar.headersFor(url) };
      const date = await withDeadline(this.#settings.timeoutMs, signal, (deadline) =>
        this.#fetcher.fetchHeaders(url, { method: 'HEAD', signal: deadline, headers, isAdmitted: true }),
      ).then(fileDateOf, () => undefined);
      if (date !== undefined) return date;
    }
    this.#hashOnlyOrigins.add(origin);
    return undefined;
  }

  async #follow(
    request: VisitRequest,
    { hops, setCookies: taken }: { hops: Hops; setCookies: Cookie[] },
    language: string,
    signal: AbortSignal,
  ): Promise<VisitEnd> {
    const jar = await CookieJar.of(request.session?.cookies);
    let refused: VisitEnd | undefined;
    const response = await this.#fetcher.fetch(request.url, {
      signal,
      isAdmitted: true,
      beforeHop(url, redirects) {
        const conditions = conditionalHeaders(redirects === 0 ? request.validator : undefined);
        return { headers: { 'accept-language': language, ...conditions, ...jar.headersFor(url) } };
      },
      async onRedirect(target, { url: from, status, headers: { location = '' }, setCookies }) {
        taken.push(...(await jar.store(from, setCookies)));
        // A redirect that names no fragment keeps the one it was asked with.
        if (target && !location.includes('#')) target.hash = new URL(from).hash;
        const url = target ? requestUrl(target) : location;
        refused = hops.take({ url, status });
        return refused ? undefined : url;
      },
    });
    if (request.captureSession) taken.push(...(await jar.store(response.url, response.setCookies)));
    return refused ?? this.readAnswer(response, request);
  }

  protected async readAnswer(response: HttpResponse, _request: VisitRequest): Promise<VisitEnd> {
    const { status, url: address } = response;
    const headers = recordedHeaders(response.headers);
    if (!holdsPage(status, headers)) {
      response.discard();
      return { kind: 'answered', status, headers };
    }
    const bytes = await response.bytes(LIMITS.pageBytes);
    const { decodeHtml } = await import('./decode-html.ts');
    const source = decodeHtml(bytes, headers['content-type']);
    return { kind: 'loaded', status, headers, address, source, resources: [], errors: [], routes: [] };
  }
}

function failureOf(error: unknown): VisitEnd {
  if (error instanceof DeadlineError) return { kind: 'failed', rule: 'timeout', reason: error.message };
  if (error instanceof BodyTooLargeError) return BODY_TOO_LARGE;
  if (error instanceof PrivateAddressError) return { kind: 'failed', rule: 'private-address', reason: error.message };
  return { kind: 'failed', rule: 'network', reason: describeNetworkError(error) };
}
