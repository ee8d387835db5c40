import { bareHost } from '../../../gates/scope.ts';
import { parseHttpUrl, urlKey } from '../../../url/normalize.ts';
import type { Coverage } from '../../coverage.ts';
import type { PageNamer } from '../../target.ts';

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
