import { bareHost } from '../../../gates/scope.ts';
import type { Run } from '../../../run/run.ts';
import { parseHttpUrl, urlKey } from '../../../url/normalize.ts';
import type { PageNamer } from '../../target.ts';

/** Names the pages that another crawler indexed, also if it met the site by its other scheme or its `www` form. */
export function inheritedPageNamer({ naming, scope }: Pick<Run, 'naming' | 'scope'>): PageNamer {
  // Where a seed redirects to its other form, that one is added later, and it is where the pages are.
  const origins = [...scope.hosts.keys()].reverse();

  const isFormOf = (origin: string, url: URL): boolean =>
    [origin, naming.publicKey(`${origin}/`)].some((form) => bareHost(form) === bareHost(url.href));

  return (address) => {
    const url = parseHttpUrl(address, origins[0]);
    const origin = url && (origins.find((own) => own === url.origin) ?? origins.find((own) => isFormOf(own, url)));
    if (!url || origin === undefined) return undefined;
    const crawled = origin + url.pathname + url.search + url.hash;
    return { id: naming.idOf(urlKey(crawled)), site: naming.siteOf(crawled), url: naming.publicUrl(crawled) };
  };
}
