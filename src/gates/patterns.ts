import { unescape } from 'node:querystring';
import { toRegExp } from '../model/pattern.ts';
import { linearMatcher, type Matcher } from '../url/linear-patterns.ts';
import { documentUrl } from '../url/normalize.ts';
import type { Gate } from './candidate.ts';

export function includeGate(sources: string[], linear?: boolean): Gate {
  const firstMatch = urlMatcher(sources, linear);
  return ({ url }) => (sources.length > 0 && firstMatch(url) === undefined ? 'matches no --include' : undefined);
}

export function excludeGate(sources: string[], linear?: boolean): Gate {
  const firstMatch = urlMatcher(sources, linear);
  return ({ url }) => {
    const source = firstMatch(url);
    return source === undefined ? undefined : `matches --exclude ${source}`;
  };
}

/**
 * Patterns see the URL as it would be published, so that a tracking parameter on one link cannot decide a page's
 * fate. They see it decoded too, so that `café` matches.
 */
export function urlMatcher(sources: string[], linear?: boolean): Matcher {
  if (sources.length === 0) return () => undefined;
  const firstMatch = textMatcher(sources, linear);
  return (url) => {
    const published = documentUrl(url);
    const decoded = unescape(published);
    return firstMatch(published) ?? (decoded === published ? undefined : firstMatch(decoded));
  };
}

/** All of a job's patterns are run by this. `linear` is the job's `linearPatterns`. */
export function textMatcher(sources: string[], linear?: boolean): Matcher {
  if (linear) return linearMatcher(sources);
  const patterns = sources.map((source) => ({ source, expression: toRegExp(source) }));
  return (text) => patterns.find(({ expression }) => expression.test(text))?.source;
}
