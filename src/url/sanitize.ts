import { unescape } from 'node:querystring';
import type { Sanitizing } from '../model/job.ts';

const PARTS = /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s;

/** Cuts from a URL what the rules name. What stays keeps its spelling. */
export function sanitizeUrl(url: string, rules: Sanitizing | undefined): string {
  if (rules === undefined) return url;
  const [, address = url, query, fragment = ''] = PARTS.exec(url) ?? [];
  const pairs = query === undefined || rules.stripQuery ? [] : query.split('&');
  const kept = pairs.filter((pair) => !isNamed(unescape(pair.split('=', 1).join('')), rules.stripParams));
  return address + (kept.length > 0 ? `?${kept.join('&')}` : '') + (rules.stripFragment ? '' : fragment);
}

function isNamed(parameter: string, names: string[]): boolean {
  return names.some((name) => (name.endsWith('*') ? parameter.startsWith(name.slice(0, -1)) : parameter === name));
}
