import { escapeRegExp } from '../model/escape-regexp.ts';
import { afterOrigin, originOf, percentDecoded } from '../model/url-parts.ts';

/** What a URL has in common with others. `*` stands for a part that varies. */
export interface UrlShape {
  /** Each segment that holds a digit is `*`, and the query has only its names: `/shop/*?size&sort`. */
  shape: string;
  /** The path of a URL with a query, and else its folder. */
  parent: string;
  /** The folder above `parent`. */
  grandparent: string;
  /** Wider than the shape: all queries on a path (`/shop?*`), or all that lies below a folder (`/calendar/*`). */
  pattern: string;
  hasQuery: boolean;
}

const ESCAPE = /%[\dA-F]{2}/g;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;

export function shapeOf(key: string): UrlShape {
  const [path, query] = splitQuery(key);
  const segments = path.split('/').map((segment) => (/\d/.test(segment.replace(ESCAPE, '')) ? '*' : segment));
  const upTo = (end?: number): string => originOf(key) + segments.slice(0, end).join('/');
  if (query !== undefined) {
    const names = [...new Set(query.split('&').map((pair) => pair.replace(/=.*/, '')))].join('&');
    return {
      shape: `${upTo()}?${names}`,
      parent: upTo(),
      grandparent: `${upTo(-1)}/`,
      pattern: `${upTo()}?*`,
      hasQuery: true,
    };
  }
  // Without a number nothing tells where the varying part begins, so the pattern is the top folder.
  const varying = segments.includes('*') ? segments.indexOf('*') : Math.min(2, segments.length - 1);
  return {
    shape: upTo(),
    parent: `${upTo(-1)}/`,
    grandparent: `${upTo(-2)}/`,
    pattern: `${upTo(varying)}/*`,
    hasQuery: false,
  };
}

/** A regular expression for the keys of a pattern, which RE2 takes too. */
export function patternSource(pattern: string): string {
  const literals = pattern.slice(0, -1).split('*');
  return `^${literals.map(escapeRegExp).join('[^/]*')}`;
}

/** The words of a path and query, in lower case. A number is one only among several values of a parameter, as in `tag=1&tag=4`. */
export function wordsOfUrl(key: string): string[] {
  const pairs = [...new URLSearchParams(splitQuery(key)[1])];
  const choices = pairs.filter(
    ([name, value]) => value.includes(',') || pairs.some((other) => other[0] === name && other[1] !== value),
  );
  return [
    ...wordsOf(percentDecoded(afterOrigin(key))).filter((word) => !/\d/.test(word)),
    ...choices.flatMap(([, value]) => wordsOf(value)),
  ];
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function splitQuery(key: string): [path: string, query?: string] {
  const rest = afterOrigin(key);
  const start = rest.indexOf('?');
  return start < 0 ? [rest] : [rest.slice(0, start), rest.slice(start + 1)];
}
