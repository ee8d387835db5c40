import pLimit from 'p-limit';
import type { Login } from '../../auth/login.ts';
import type { Host } from '../../crawl/hosts/host.ts';
import type { Dependency } from '../../model/cache-entry.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Resource, Validator, VisitSettings } from '../../model/visit.ts';
import { CookieJar } from '../../net/cookie-jar.ts';
import { withDeadline } from '../../net/deadline.ts';
import { type Fetcher, type FetchOptions, followFile } from '../../net/fetcher.ts';
import { isRedirect } from '../../net/http-response.ts';
import { acceptLanguage, orAnyLanguage } from '../../visit/accept-language.ts';
import { PLAIN_REQUESTS } from '../../visit/capacity.ts';
import { conditionalHeaders, fileDateOf, hashOf, isSameFile } from '../../visit/validator.ts';

/** What a browser keeps open to one host, which is what a paced site gets. */
const MAX_THROTTLED_REQUESTS = 6;

interface Answer {
  status: number;
  body: Uint8Array;
}

/** Asks for the scripts, styles and data of one origin's pages over plain HTTP, each once a run. */
export class Assets {
  readonly #texts = new Map<string, Promise<string | undefined>>();
  readonly #checks = new Map<string, Promise<boolean>>();
  readonly #limit: ReturnType<typeof pLimit>;
  readonly #host: Host;
  readonly #client: Fetcher;
  readonly #timeoutMs: number;
  readonly #locale: string | undefined;
  readonly #login: Login | undefined;

  constructor(
    host: Host,
    client: Fetcher,
    { timeoutMs, concurrency, locale }: Pick<VisitSettings, 'timeoutMs' | 'concurrency' | 'locale'>,
    login: Login | undefined,
  ) {
    this.#host = host;
    this.#client = client;
    this.#timeoutMs = timeoutMs;
    this.#locale = locale;
    this.#login = login;
    this.#limit = pLimit(
      host.throttle.delayMs > 0
        ? MAX_THROTTLED_REQUESTS
        : Math.max(MAX_THROTTLED_REQUESTS, concurrency ?? PLAIN_REQUESTS),
    );
  }

  text({ url, type }: Resource, signal: AbortSignal): Promise<string | undefined> {
    // Asking again for a signed-in page's data may spend a token.
    if (this.#login && type === 'data') return Promise.resolve(undefined);
    const toText = (answer: Answer | undefined): string | undefined => {
      if (answer?.status === 200) return Buffer.from(answer.body).toString();
      // Any other refusal may hide code that the browser got.
      return type === 'data' || answer?.status === 404 || answer?.status === 410 ? '' : undefined;
    };
    const text = this.#texts.get(url) ?? this.#get(url, undefined, signal).then(toText);
    this.#texts.set(url, text);
    return text;
  }

  /** Any trouble counts as a change. */
  isUnchanged(dependency: Dependency, signal: AbortSignal): Promise<boolean> {
    const { url, status, etag, lastModified, hash } = dependency;
    const name = `${status} ${etag ?? lastModified ?? hash} ${url}`;
    const isSame = (answer: Answer | undefined): boolean =>
      answer?.status === 304 || (answer?.status === status && (status >= 400 || hashOf(answer.body) === hash));
    const check = this.#checks.get(name) ?? this.#get(url, dependency, signal).then(isSame);
    this.#checks.set(name, check);
    return check;
  }

  #get(first: string, validator: Validator | undefined, stop: AbortSignal): Promise<Answer | undefined> {
    const follow = async (
      signal: AbortSignal,
      language = acceptLanguage(this.#locale),
    ): Promise<Answer | undefined> => {
      const jar = await CookieJar.of(this.#host.session?.cookies);
      const headersFor = (url: string) => ({
        accept: '*/*',
        'accept-language': language,
        ...(this.#login ?? jar).headersFor(url),
      });
      let asked = validator ?? {};
      const response = await this.#client.fetch(first, {
        signal,
        onRedirect: followFile,
        beforeHop(url, redirects) {
          // A date says nothing about the file that a redirect leads to now.
          if (redirects > 0) asked = { etag: validator?.etag };
          return { headers: { ...headersFor(url), ...conditionalHeaders(asked) } };
        },
      });
      const { status, headers } = response;
      if (isRedirect(status, headers)) return undefined;
      const body = await response.bytes(LIMITS.pageBytes);
      const anyLanguage = orAnyLanguage(this.#locale);
      if (status === 406 && language !== anyLanguage) return follow(signal, anyLanguage);
      const askDate = () => this.#askDate(first, { signal, headers: headersFor(first) });
      if (status === 304) return (await isSameFile(asked, response, askDate)) ? { status, body } : undefined;
      // Some servers give an ETag and yet never answer 304.
      const hasSameEtag = status === 200 && validator?.etag !== undefined && headers.etag === validator.etag;
      return { status: hasSameEtag ? 304 : status, body };
    };
    return this.#limit(() => withDeadline(this.#timeoutMs, stop, follow).catch(() => undefined));
  }

  /** The file's `Last-Modified`, by HEAD or else from the start of a GET. No hash is stored to fall back on. */
  async #askDate(url: string, options: FetchOptions): Promise<string | undefined> {
    const date = await this.#client.fetchHeaders(url, { ...options, method: 'HEAD' }).then(fileDateOf, () => undefined);
    return date ?? fileDateOf(await this.#client.fetchHeaders(url, options));
  }
}
