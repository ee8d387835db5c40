import { LIMITS } from '../model/limits.ts';
import type { ByteStream } from '../net/byte-stream.ts';
import type { FetchOptions } from '../net/fetcher.ts';
import { describeNetworkError } from '../net/network-error.ts';
import { withRetries } from '../net/retry.ts';
import { mapOrigin } from '../url/map-origin.ts';
import { parseHttpUrl, requestUrl, urlKey } from '../url/normalize.ts';
import type { DiscoverContext } from './context.ts';
import { download, downloadBackoff } from './download.ts';
import { parseSitemap } from './parse-sitemap.ts';
import { NotASitemapError } from './sitemap-format.ts';

export interface SitemapSource {
  url: string;
  /** The URL is a default such as `/sitemap.xml`, so it is no fault if the file does not exist. */
  guessed: boolean;
}

export interface SitemapContext extends DiscoverContext {
  /** The origins that are crawled. */
  origins: string[];
  mapOrigins: Record<string, string>;
  /** Leaves out the translations that entries name. */
  skipsAlternates?: boolean;
}

export type SitemapFinding =
  | { kind: 'page'; url: string; sitemap: string; modifiedAt?: number }
  /** A URL on an origin that is not crawled. */
  | { kind: 'foreign'; url: string; isSitemap: boolean }
  /** Some or all of the sitemap's pages are unknown. */
  | { kind: 'unreadable'; sitemap: string; reason: string }
  /** A guessed sitemap was answered with 401 or 403, which some servers say of every file that they lack. */
  | { kind: 'refused'; sitemap: string }
  /** The sitemap has been read to its end. */
  | { kind: 'read'; sitemap: string };

interface Sitemap extends SitemapSource {
  /** How many sitemap indexes lead to this sitemap. */
  nesting: number;
}

type Opened = { kind: 'file'; url: string; body: ByteStream } | { kind: 'foreign'; url: string };

/** The server has no file at that address. */
class MissingError extends Error {}
class RefusedError extends MissingError {}

/**
 * Reads each sitemap once, and those that indexes name. One that is declared on another origin is read without
 * credentials. No sitemap on a crawled origin leads off it, as a staging site's would to production. Throws only on the
 * context's signal.
 */
export async function* readSitemaps(
  sources: SitemapSource[],
  context: SitemapContext,
): AsyncGenerator<SitemapFinding & { source: string }> {
  const walk = new SitemapWalk(context);
  // Guessed URLs go last, so that a sitemap that is also declared counts as declared.
  for (const source of sources.toSorted((a, b) => Number(a.guessed) - Number(b.guessed))) {
    for await (const finding of walk.from(source)) yield { ...finding, source: source.url };
  }
}

class SitemapWalk {
  readonly #context: SitemapContext;
  readonly #seen = new Set<string>();
  readonly #queue: Sitemap[] = [];

  constructor(context: SitemapContext) {
    this.#context = context;
  }

  async *from({ url, guessed }: SitemapSource): AsyncGenerator<SitemapFinding> {
    try {
      const address = this.#resolve(url);
      if (!address) throw new Error('not an http(s) URL');
      if (this.#isOwn(address) || !guessed) this.#enqueue({ url: address.href, guessed, nesting: 0 });
    } catch (error) {
      yield unreadable(url, error);
    }
    for (let next = this.#queue.shift(); next; next = this.#queue.shift()) yield* this.#read(next);
  }

  async *#read(sitemap: Sitemap): AsyncGenerator<SitemapFinding> {
    try {
      const opened = await this.#open(sitemap);
      if (opened.kind === 'file') yield* this.#findings(sitemap, opened.body, opened.url);
      else if (!sitemap.guessed) {
        yield { kind: 'foreign', url: opened.url, isSitemap: true };
        throw new Error(`redirects to ${new URL(opened.url).origin}`);
      }
    } catch (error) {
      this.#context.signal.throwIfAborted();
      const isAbsent = error instanceof MissingError || error instanceof NotASitemapError;
      if (!(isAbsent && sitemap.guessed)) yield unreadable(sitemap.url, error);
      else if (error instanceof RefusedError) yield { kind: 'refused', sitemap: sitemap.url };
    }
  }

  async #open({ url: first, guessed }: SitemapSource): Promise<Opened> {
    const context = this.#context;
    let refused: URL | MissingError | undefined;
    const onRedirect: FetchOptions['onRedirect'] = (location, from, redirects) => {
      if (!location) return undefined;
      const target = new URL(mapOrigin(requestUrl(location), context.mapOrigins));
      if (redirects >= LIMITS.redirectHops) refused = new MissingError('too many redirects');
      else if (!this.#mayFollow(from.url, target)) refused = target;
      else if (guessed && this.#seen.has(urlKey(target))) refused = new MissingError('redirects to a known sitemap');
      return refused ? undefined : target.href;
    };
    const isAnonymous = (url: string): boolean => !this.#isOwn(new URL(url));
    const attempt = () => download(first, context, { limitBytes: LIMITS.sitemapBytes, isAnonymous, onRedirect });
    const { url, status, body } = await withRetries(attempt, downloadBackoff(context), context.signal);
    if (body) return { kind: 'file', url, body };
    if (refused instanceof URL) return { kind: 'foreign', url: refused.href };
    throw refused ?? new ([401, 403].includes(status) ? RefusedError : MissingError)(`HTTP ${status}`);
  }

  async *#findings(sitemap: Sitemap, body: ByteStream, base: string): AsyncGenerator<SitemapFinding> {
    for await (const { location, isSitemap, isAlternate, modifiedAt } of parseSitemap(body)) {
      const address = this.#resolve(location, base);
      if (!address) continue;
      // A translation on another domain is another site, not a sign that the sitemap has the wrong origin.
      if (isAlternate && (this.#context.skipsAlternates || !this.#isOwn(address))) continue;
      const url = address.href;
      if (!(isSitemap ? this.#mayFollow(base, address) : this.#isOwn(address)))
        yield { kind: 'foreign', url, isSitemap };
      else if (isSitemap) this.#enqueue({ url, guessed: false, nesting: sitemap.nesting + 1 });
      else yield { kind: 'page', url, sitemap: sitemap.url, modifiedAt };
    }
    yield { kind: 'read', sitemap: sitemap.url };
  }

  #enqueue(sitemap: Sitemap): void {
    const key = urlKey(sitemap.url);
    if (this.#seen.has(key)) return;
    if (sitemap.nesting > LIMITS.sitemapNesting) throw new Error(`nested more than ${LIMITS.sitemapNesting} deep`);
    if (this.#seen.size >= LIMITS.sitemapFiles) throw new Error(`more than ${LIMITS.sitemapFiles} sitemaps`);
    this.#seen.add(key);
    this.#queue.push(sitemap);
  }

  #resolve(location: string, base?: string): URL | undefined {
    // Any text resolves against a base, so only a single word is taken for a relative URL.
    const url = parseHttpUrl(location, /^\S+$/.test(location) ? base : undefined);
    if (!url) return undefined;
    if (url.username || url.password) url.username = url.password = '';
    const mapped = mapOrigin(url.href, this.#context.mapOrigins);
    return mapped === url.href ? url : new URL(mapped);
  }

  #mayFollow(from: string, to: URL): boolean {
    return this.#isOwn(to) || to.origin === new URL(from).origin;
  }

  #isOwn(url: URL): boolean {
    return this.#context.origins.includes(url.origin);
  }
}

function unreadable(sitemap: string, error: unknown): SitemapFinding {
  return { kind: 'unreadable', sitemap, reason: describeNetworkError(error) };
}
