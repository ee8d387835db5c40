import { requestUrl, urlKey } from '../url/normalize.ts';

/** A URL before the gates, taken apart once for all of them. */
export interface Candidate {
  /** As it would be requested. */
  url: string;
  key: string;
  origin: string;
  /** The key's path. */
  path: string;
  /** The segments of the key's path, then those of its hash route. */
  segments: string[];
  /** The decoded names and values of the key's query, then those of its hash route. */
  parameters: [name: string, value: string][];
}

/** Gives the reason for a refusal, as a phrase for a person, or nothing to let the URL pass. */
export type Gate = (candidate: Candidate) => string | undefined;

const PARTS = /^([^?#]*)(\?[^#]*)?(?:#!?([^?]*)(.*))?$/;

export function toCandidate(url: URL): Candidate {
  const { origin } = url;
  const key = urlKey(url);
  const [, path = '', query, routePath = '', routeQuery] = PARTS.exec(key.slice(origin.length)) ?? [];
  return {
    url: key === url.href ? key : requestUrl(url),
    key,
    origin,
    path,
    segments: `${path}/${routePath}`.split('/').filter((segment) => segment !== ''),
    parameters: [...parametersOf(query), ...parametersOf(routeQuery)],
  };
}

function parametersOf(query: string | undefined): Iterable<[string, string]> {
  return query ? new URLSearchParams(query) : [];
}
