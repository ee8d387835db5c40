import type { PageRequest } from '../../auth/guard/write.ts';
import { escapeRegExp } from '../../model/escape-regexp.ts';
import { tokensIn } from '../../model/secret-names.ts';
import type { OnRefusal } from './guard.ts';

const MAX_LISTED = 50;
const MAX_URL_CHARS = 300;
/** A segment or a value that differs from request to request. A version, as in `/wp/v2/`, does not. */
const VARIABLE = /(?<!(?:^|\/|%2F)v|%[\dA-F]?)\d/i;

/** Tells the user of refused requests, with the `--allow-request` pattern for each. One pattern is listed once. */
export function listRefusals(onNotice: (message: string) => void): OnRefusal {
  const listed = new Set<string>();
  return (request, reason) => {
    const pattern = patternFor(request);
    if (listed.has(pattern) || listed.size > MAX_LISTED) return;
    listed.add(pattern);
    if (listed.size > MAX_LISTED) return onNotice('Further requests were refused, and are not listed.');
    const url =
      request.url.length > MAX_URL_CHARS
        ? `${request.url.slice(0, MAX_URL_CHARS).replace(/[^/?&]*$/, '')}…`
        : request.url;
    onNotice(`Refused ${request.method} ${url}: ${reason}. To send it, add --allow-request '${pattern}'`);
  };
}

/**
 * Matches the request whatever its ids and tokens are. It keeps the rest of the query, since one address may serve
 * many procedures: `/index.php?rest_route=/wp/v2/users`.
 */
export function patternFor({ method, url }: PageRequest): string {
  const { origin, pathname, search } = new URL(url);
  const anyIds = (path: string, id: string): string =>
    path
      .split(/(\/|%2F)/i)
      .map((segment) => (VARIABLE.test(segment) ? id : literal(segment)))
      .join('');
  const pairs = search
    .slice(1)
    .split('&')
    .flatMap((pair) => {
      const [name = '', value = ''] = pair.split(/=(.*)/s);
      const isRoute = /\/|%2F/i.test(value);
      const isKept = value !== '' && tokensIn(`?${pair}`).length === 0 && (isRoute || /^[a-z_.-]+$/i.test(value));
      return isKept ? `${literal(name)}=${anyIds(value, '[^/&]+')}` : [];
    });
  const query = pairs.length > 0 ? `[?](.*&)?${pairs.join('&(.*&)?')}(&|$)` : '([?]|$)';
  return `^${literal(method)} ${literal(origin)}${anyIds(pathname, '[^/?]+')}${query}`;
}

/** It has no quote, so that the pattern is safe between single quotes in any shell. */
function literal(text: string): string {
  return escapeRegExp(text).replace(/['"`]/g, '.');
}
