import { urlKey } from '../url/normalize.ts';
import type { Gate } from './candidate.ts';

/** An origin and a folder, ending in `/`. Only a seed that names a folder narrows the crawl. */
export function scopeOf(seed: string, mode: 'seed' | 'origin'): string {
  const { origin, pathname } = new URL(urlKey(seed));
  return origin + (mode === 'seed' && pathname.endsWith('/') ? pathname : '/');
}

/** Whether `target` is on another origin that differs from the seed's only by `www.` or a step up to https. */
export function isOwnForm(seed: string, target: string): boolean {
  const [from, to] = [new URL(seed), new URL(target)];
  const isAsSecure = to.protocol === from.protocol || to.protocol === 'https:';
  return from.origin !== to.origin && isAsSecure && bareHost(from) === bareHost(to);
}

export function scopeGate(scopes: string[]): Gate {
  const folders = new Set(scopes);
  return ({ origin, path }) => {
    // With the slash added, `/docs` counts as the folder `/docs/` itself.
    const address = `${origin}${path}/`;
    for (let slash = origin.length; slash >= 0; slash = address.indexOf('/', slash + 1)) {
      if (folders.has(address.slice(0, slash + 1))) return undefined;
    }
    return 'outside the scope';
  };
}

/** A URL's host without its `www.`. */
export function bareHost(url: string | URL): string {
  return new URL(url).host.replace(/^www\./, '');
}
