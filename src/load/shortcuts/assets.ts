import pLimit from 'p-limit';
import type { Host } from '../../crawl/hosts/host.ts';
import type { Dependency } from '../../model/cache-entry.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Validator } from '../../model/visit.ts';
import { CookieJar } from '../../net/cookie-jar.ts';
import { withDeadline } from '../../net/deadline.ts';
import type { HttpClient, RequestOptions } from '../../net/http-client.ts';
import { isRedirect, MAX_FILE_REDIRECTS, redirectTarget } from '../../net/redirect.ts';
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
  readonly #client: HttpClient;
  readonly #timeoutMs: number;

  constructor(host: Host, client: HttpClient, { timeoutMs, concurrency }: { timeoutMs: number; concurrency?: number }) {
    this.#host = host;
    this.#client = client;
    this.#timeoutMs = timeoutMs;
    this.#limit = pLimit(
      host.throttle.delayMs > 0
        ? MAX_THROTTLED_REQUESTS
        : Math.max(MAX_THROTTLED_REQUESTS, concurrency ?? PLAIN_REQUESTS),
    );
  }

  text(url: string, signal: AbortSignal): Promise<string | undefined> {
    const toText = (answer: Answer | undefined): string | undefined => {
      if (answer?.status === 200) return Buffer.from(answer.body).toString();
      // Any other refusal may hide a file that the browser got.
      return answer?.status === 404 || answer?.status === 410 ? '' : undefined;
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
    const follow = async (signal: AbortSignal): Promise<Answer | undefined> => {
      const jar = await CookieJar.of(this.#host.session?.cookies);
      for (let url: string | undefined = first, hops = 0; url !== undefined && hops <= MAX_FILE_REDIRECTS; hops++) {
        const headers = { accept: '*/*', 'accept-language': 'en-US', ...jar.headersFor(url) };
        // A date says nothing about the file that a redirect leads to now.
        const asked = (hops === 0 ? validator : undefined) ?? { etag: validator?.etag };
        const response = await this.#client.get(url, { signal, headers: { ...headers, ...conditionalHeaders(asked) } });
        const body = await response.bytes(LIMITS.pageBytes);
        if (response.status === 304) {
          const isSame = await isSameFile(asked, response, () => this.#askDate(first, { signal, headers }));
          return isSame ? { status: 304, body } : undefined;
        }
        // Some servers give an ETag and yet never answer 304.
        const status =
          validator?.etag !== undefined && response.headers.etag === validator.etag && response.status === 200
            ? 304
            : response.status;
        if (!isRedirect(status, response.headers)) return { status, body };
        url = redirectTarget(response, url)?.href;
      }
      return undefined;
    };
    return this.#limit(() => withDeadline(this.#timeoutMs, stop, follow).catch(() => undefined));
  }

  /** The file's `Last-Modified`, by HEAD or else from the start of a GET. No hash is stored to fall back on. */
  async #askDate(url: string, options: RequestOptions): Promise<string | undefined> {
    const date = await this.#client.head(url, options).then(fileDateOf, () => undefined);
    if (date !== undefined) return date;
    const response = await this.#client.get(url, options);
    response.discard();
    return fileDateOf(response);
  }
}
