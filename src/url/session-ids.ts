import { afterOrigin, originOf, withoutFragment } from '../model/url-parts.ts';

/** A value in a URL that looks drawn at random, and where it stands. */
export interface Token {
  /** The same for two tokens that stand in one place: `?sid=`, `;s=`, or the path up to it, as in `/shop/(S(`. */
  place: string;
  value: string;
  /** The URL without it. */
  rest: string;
}

const PARAMETER = /[?&;]([^?&;=/]+)=([^&;]*)/g;
const PATH_PARAMETER = /;([^;=/]+)=([^;/]*)/g;
/** A segment that is a token, bare or with a short label or brackets around it. */
const SEGMENT = /\/((?:[^/;]{0,12}?[^\w/;%])??(?:[a-z]{1,10}_)?)([a-z\d]{12,})[^\w/;]{0,4}(?=\/|$)/gi;
const VALUE = /^[\w.,%!~+=:-]{8,}$/;

/** The candidates for a session id. `url` is absolute and in the form that `URL` writes. */
export function tokensOf(url: string): Token[] {
  const address = withoutFragment(url);
  const [origin, fragment] = [originOf(url), url.slice(address.length)];
  const [, path = '', query = ''] = /^([^?]*)(.*)$/s.exec(afterOrigin(address)) ?? [];
  const tokens: Token[] = [];
  const add = (place: string, value: string, restPath: string, restQuery: string): void => {
    if (looksRandom(value))
      tokens.push({ place, value, rest: origin + (restPath || '/') + restQuery.replace(/^[&;]/, '?') + fragment });
  };
  const without = (text: string, { index, 0: { length } }: RegExpExecArray): string =>
    text.slice(0, index) + text.slice(index + length);

  for (const found of query.matchAll(PARAMETER)) add(`?${found[1]}=`, found[2] ?? '', path, without(query, found));
  for (const found of path.matchAll(PATH_PARAMETER)) add(`;${found[1]}=`, found[2] ?? '', without(path, found), query);
  for (const found of path.matchAll(SEGMENT))
    add(`${path.slice(0, found.index)}/${found[1]}`, found[2] ?? '', without(path, found), query);
  return tokens;
}

export function isInPath({ place }: Token): boolean {
  return place.startsWith('/');
}

/** Whether a token stands where a site puts its session ids and is about as long, given the length of one by place. */
export function isSessionId({ place, value }: Token, lengths: ReadonlyMap<string, number>): boolean {
  const length = lengths.get(place);
  return length !== undefined && Math.abs(value.length - length) <= length / 4;
}

/** A word has no digit and seldom 16 letters. */
function looksRandom(value: string): boolean {
  return VALUE.test(value) && (/\d/.test(value) || value.length >= 16);
}
