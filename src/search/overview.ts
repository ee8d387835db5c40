import type { FilterName, IndexOverview } from '../model/search.ts';

/** `valuesOf` may repeat a value, and gives an empty one for pages that have none. */
export function overviewOf(source: string, isEmpty: boolean, valuesOf: (name: FilterName) => string[]): IndexOverview {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const choices = (name: FilterName): string[] => [...new Set(valuesOf(name))].filter(Boolean).sort(compare);
  return { source, isEmpty, filters: { site: choices('site'), lang: choices('lang'), version: choices('version') } };
}
