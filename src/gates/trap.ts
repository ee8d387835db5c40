import { LIMITS } from '../model/limits.ts';
import type { Candidate } from './candidate.ts';

/** Refuses the shapes that URLs take when a site makes new ones without end. */
export function trapGate({ segments, parameters }: Candidate): string | undefined {
  if (segments.length > LIMITS.pathDepth) return `a path more than ${LIMITS.pathDepth} segments deep`;
  // A run of segments that repeats repeats each of its segments, so counting single ones finds runs of any length.
  if (repeatsTooOften(segments)) return 'a path that repeats itself';
  if (parameters.length > LIMITS.queryParameters) return `more than ${LIMITS.queryParameters} query parameters`;
  if (repeatsTooOften(parameters.map((pair) => pair.join('=')))) return 'a query that repeats itself';
  if (parameters.some(holdsItself)) return 'a URL nested in itself';
  return undefined;
}

function repeatsTooOften(items: string[]): boolean {
  const sorted = items.toSorted();
  return sorted.some((item, index) => item === sorted[index + LIMITS.segmentRepeats]);
}

/** As in `?next=/login?next=/login`, where each round adds a layer of escapes. */
function holdsItself([name, value]: [string, string]): boolean {
  const unwrapped = value.replace(/%(?:25)*(?:3F|26)|&/gi, '?').replace(/%(?:25)*3D/gi, '=');
  return unwrapped.includes(`?${name}=`);
}
