import { unescape } from 'node:querystring';
import type { Gate } from './candidate.ts';
import { documentUrl } from './normalize.ts';

export function includeGate(sources: string[]): Gate {
  const firstMatch = matcherOf(sources);
  return ({ url }) => (sources.length > 0 && firstMatch(url) === undefined ? 'matches no --include' : undefined);
}

export function excludeGate(sources: string[]): Gate {
  const firstMatch = matcherOf(sources);
  return ({ url }) => {
    const source = firstMatch(url);
    return source === undefined ? undefined : `matches --exclude ${source}`;
  };
}

/**
 * Patterns see the URL as it would be published, so that a tracking parameter on one link cannot decide a page's
 * fate. They see it decoded too, so that `café` matches.
 */
function matcherOf(sources: string[]): (url: string) => string | undefined {
  if (sources.length === 0) return () => undefined;
  const patterns = sources.map((source) => ({ source, expression: new RegExp(source) }));
  return (url) => {
    const published = documentUrl(url);
    const decoded = unescape(published);
    return patterns.find(({ expression }) => expression.test(published) || expression.test(decoded))?.source;
  };
}
