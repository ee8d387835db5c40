import { createUrlGate } from '../gates/admit.ts';
import { bareHost } from '../gates/scope.ts';
import { originOf } from '../model/url-parts.ts';
import type { Refusal, UrlRules } from '../model/url-rules.ts';
import type { Naming } from '../url/naming.ts';
import { parseHttpUrl, urlKey } from '../url/normalize.ts';
import type { PageNamer } from './target.ts';

/** Which published pages a crawl speaks for, and where it finds them. */
export class Coverage {
  readonly naming: Naming;
  /** If a seed redirects to its other scheme or `www` form, that origin comes later, and it is where the pages are. */
  readonly origins: readonly string[];
  readonly rules: UrlRules;
  readonly refusalOf: (crawledUrl: string) => Refusal | undefined;

  constructor(naming: Naming, rules: UrlRules, origins: readonly string[]) {
    this.naming = naming;
    this.origins = origins;
    this.rules = rules;
    this.refusalOf = createUrlGate(rules);
  }

  isCrawled(url: string): boolean {
    return this.origins.includes(originOf(url));
  }

  /** An address on another origin keeps a name of its own, also under `--public-url`. */
  idOf(key: string): string {
    return this.isCrawled(key) ? this.naming.idOf(key) : key;
  }

  crawledUrl(published: string): string {
    return this.naming.crawledUrl(published, this.origins.at(-1) ?? '');
  }

  /** Another job may have crawled another folder of the site. */
  covers(published: string): boolean {
    const rule = this.refusalOf(this.crawledUrl(published))?.rule;
    return rule !== 'scope' && rule !== 'include';
  }
}

/** Names the pages that another crawler indexed, also if it met the site by its other scheme or its `www` form. */
export function inheritedPageNamer({ naming, origins: crawled }: Coverage): PageNamer {
  const origins = crawled.toReversed();
  const isFormOf = (origin: string, url: URL): boolean =>
    [origin, naming.publicKey(`${origin}/`)].some((form) => bareHost(form) === bareHost(url.href));

  return (address) => {
    const url = parseHttpUrl(address, origins[0]);
    const origin = url && (origins.find((own) => own === url.origin) ?? origins.find((own) => isFormOf(own, url)));
    if (!url || origin === undefined) return undefined;
    const page = origin + url.pathname + url.search + url.hash;
    return { id: naming.idOf(urlKey(page)), site: naming.siteOf(page), url: naming.publicUrl(page) };
  };
}
