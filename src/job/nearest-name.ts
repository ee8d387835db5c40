import { distance } from 'fastest-levenshtein';

/** The name that `typed` is probably a slip for. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  const slips = (name: string): number => distance(typed.toLowerCase(), name.toLowerCase());
  const allowed = typed.length > 4 ? 2 : 1;
  return names.filter((name) => slips(name) <= allowed).toSorted((a, b) => slips(a) - slips(b))[0];
}
