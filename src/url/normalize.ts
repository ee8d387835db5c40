import { afterOrigin, withoutFragment } from '../model/url-parts.ts';
import { unifyEscapes } from './escapes.ts';

/** Once parsed, a URL of only these characters has no credentials, query, fragment or escape: it is its own key. */
const PLAIN_URL = /^[\w.~:/-]+$/;
const EMPTY_ROUTE = /^#(?:\/|!\/?)(?:#|$)/;

/** Never throws. Anything but an http(s) URL gives `undefined`. */
export function parseHttpUrl(text: string, base?: string): URL | undefined {
  try {
    const url = new URL(text, base);
    return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a fragment, with its `#`, addresses a view of an app and not a place in a page. */
export function isHashRoute(hash: string): boolean {
  return hash.startsWith('#/') || hash.startsWith('#!');
}

/** What all spellings of one address share. It is an absolute URL and its own key, but is never what is requested. */
export function urlKey(url: string | URL): string {
  const parsed = typeof url === 'string' ? new URL(url) : url;
  if (PLAIN_URL.test(parsed.href) && !parsed.href.includes('/.')) return parsed.href;
  const route = rewriteRoute(unifyEscapes(parsed.hash), unifyQuery);
  return parsed.origin + cleanPath(unifyEscapes(parsed.pathname)) + unifyQuery(parsed.search) + route;
}

/** The URL exactly as it was linked, less credentials and a fragment that selects no view. */
export function requestUrl(url: string | URL): string {
  const { href, origin, hash } = typeof url === 'string' ? new URL(url) : url;
  return origin + withoutFragment(afterOrigin(href)) + (selectsView(hash) ? hash : '');
}

/** The URL to publish: as it was linked, less tracking and session parameters. */
export function documentUrl(url: string): string {
  const { origin, pathname, search, hash } = new URL(url);
  return origin + cleanPath(pathname) + cleanQuery(search) + rewriteRoute(hash, cleanQuery);
}

function selectsView(hash: string): boolean {
  return isHashRoute(hash) && !EMPTY_ROUTE.test(hash);
}

/** A route is a URL in small: its query is rewritten and its own anchor is dropped. */
function rewriteRoute(hash: string, rewriteQuery: (search: string) => string): string {
  const [route] = splitAt(hash.slice(1), '#');
  const [path, search] = splitAt(route, '?');
  const rewritten = `#${path}${rewriteQuery(search)}`;
  return selectsView(rewritten) ? rewritten : '';
}

function cleanPath(path: string): string {
  const cleaned = withoutPathSession(path);
  if (cleaned === path && !path.includes('/.')) return path;
  // Cutting a session can uncover a dot segment. Node 20 overlooks the one in `/a/.b/../c`, but not with backslashes.
  return new URL(`http://host${cleaned.replaceAll('/', '\\')}`).pathname;
}

function cleanQuery(search: string): string {
  return toSearch(meaningfulPairs(search));
}

/** The sort is stable, because the order of one name's values can matter. */
function unifyQuery(search: string): string {
  const pairs = meaningfulPairs(unifyEscapes(search).replaceAll('+', '%20'));
  return toSearch(pairs.sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b))));
}

function meaningfulPairs(search: string): string[] {
  const pairs = search.slice(1).split('&');
  return pairs.filter((pair) => pair !== '' && !isTrackingParameter(nameOf(pair)));
}

function toSearch(pairs: string[]): string {
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

function nameOf(pair: string): string {
  return splitAt(pair, '=')[0];
}

/** The second part starts with the delimiter, or is empty. */
function splitAt(text: string, delimiter: string): [string, string] {
  const index = text.indexOf(delimiter);
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)];
}

const CAMPAIGN = /^(?:utm_\w+|mtm_\w+|pk_(?:campaign|kwd|source|medium)|mc_[ce]id|mkt_tok|gad_(?:source|campaignid))$/i;
const CLICK = /^(?:(?:g|d|fb|y|tw|tt)clid|msclkid|gclsrc|[gw]braid|srsltid|igshid|li_fat_id)$/i;
const VISITOR = /^(?:_ga|_gl|_hsenc|_hsmi|__hstc|__hssc|__hsfp|hsctatracking)$/i;
const SESSION = /^(?:jsessionid|phpsessid|aspsessionid[a-z]*|cfid|cftoken|oscsid|zenid)$/i;

/** Names such as `ref`, `source`, `sid` and `session_id` are left out on purpose: on some sites they select content. */
function isTrackingParameter(name: string): boolean {
  return CAMPAIGN.test(name) || CLICK.test(name) || VISITOR.test(name) || SESSION.test(name);
}

function withoutPathSession(path: string): string {
  return path.replace(/;jsessionid=[^/;]*/gi, '');
}
