import { unescape } from 'node:querystring';
import { withoutAnchorParameter } from '../extract/anchors.ts';
import type { PageSet } from '../model/article.ts';
import { isHashRoute, parseHttpUrl, urlKey } from '../url/normalize.ts';

const MAX_ALIASES = 5;
const ANY_ID = { has: () => true };

/** One of the set's `urls`, and the id of a place in that page. `id` is empty for its top. */
export interface Destination {
  url: string;
  id: string;
}

export type LinkResolver = (href: string) => Destination | undefined;

/** Says which page of the set a link leads to, by any spelling, redirect or duplicate of its address. */
export function createLinkResolver({ urls, aliases }: PageSet): LinkResolver {
  const byKey = new Map(urls.map((url) => [urlKey(url), url]));

  function pageAt(address: string | URL): string | undefined {
    let key: string | undefined = urlKey(address);
    for (let step = 0; key !== undefined && step <= MAX_ALIASES; step += 1, key = aliases?.get(key)) {
      if (byKey.has(key)) return byKey.get(key);
    }
    return undefined;
  }

  return (href) => {
    const link = parseHttpUrl(href);
    if (!link) return undefined;
    const isRoute = isHashRoute(link.hash);
    const url = pageAt(link);
    const fragment = (isRoute ? /.#(.*)/s : /#(.*)/s).exec(link.hash)?.[1] ?? '';
    // A router that owns the fragment takes the place as a parameter: `#/guide?id=setup`.
    const unscrolled = isRoute ? withoutAnchorParameter(link.href, ANY_ID) : undefined;
    const scrolled = unscrolled === undefined ? undefined : pageAt(unscrolled);
    if (scrolled !== undefined && (url ?? scrolled) === scrolled)
      return { url: scrolled, id: unescape(link.hash.replace(/.*=/s, '')) };
    return url === undefined ? undefined : { url, id: unescape(fragment) };
  };
}
