import type { Publishing } from '../model/job.ts';
import { afterOrigin } from '../model/url-parts.ts';
import { sha256 } from '../runtime/sha256.ts';
import { documentUrl, urlKey } from './normalize.ts';

/** What a crawled URL is called in the index. With `--public-url` the two differ in their origin. */
export class Naming {
  readonly #site: string | undefined;
  readonly #publicOrigin: string | undefined;

  constructor({ site, publicUrl }: Pick<Publishing, 'site' | 'publicUrl'>) {
    this.#site = site;
    this.#publicOrigin = publicUrl === undefined ? undefined : new URL(publicUrl).origin;
  }

  siteOf(url: string): string {
    return this.#site ?? this.#publicOrigin ?? new URL(url).origin;
  }

  publicKey(key: string): string {
    return this.#publicOrigin === undefined ? key : this.#publicOrigin + afterOrigin(key);
  }

  publicUrl(url: string): string {
    return this.publicKey(documentUrl(url));
  }

  /** The article of the page at `url`, with its own origin's links and pictures under their public names. */
  publicHtml(html: string, url: string): string {
    const origin = this.#publicOrigin;
    return origin === undefined ? html : html.replaceAll(`="${new URL(url).origin}/`, () => `="${origin}/`);
  }

  idOf(key: string): string {
    return sha256(this.publicKey(key));
  }

  /** Where a published page is to be found in a crawl of `origin`. */
  crawledUrl(published: string, origin: string): string {
    return new URL(urlKey(published)).origin === this.#publicOrigin ? origin + afterOrigin(published) : published;
  }
}
