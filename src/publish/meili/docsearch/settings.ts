import { isDeepStrictEqual } from 'node:util';
import type { Settings } from 'meilisearch';
import { LEVELS } from '../../../model/docsearch.ts';
import { type Needs, sharedSettings } from '../settings.ts';

const levels = (prefix: string, count: number): string[] =>
  Array.from({ length: count }, (_, at) => `${prefix}_lvl${at}`);

/** docs-scraper also searches `objectID` and its numbers, which makes `80` or `face` match at random. */
const SEARCHABLE = [...levels('hierarchy_radio', LEVELS - 1), ...levels('hierarchy', LEVELS), 'content'];
const DISPLAYED = [...SEARCHABLE, 'anchor', 'url', 'objectID'];
const RANKING = [
  'words',
  'typo',
  'attribute',
  'proximity',
  'exactness',
  'page_rank:desc',
  'level:desc',
  'position:asc',
];
/** Meilisearch keeps these sorted, whatever order they were given in. */
const UNORDERED =
  /^(?:filterableAttributes|sortableAttributes|stopWords|dictionary|disableOn\w+|(?:nonS|s)eparatorTokens)$/;

/** The settings to change. A key of `custom` wins as a whole; beside that, what the index's owner chose stays. */
export function missingDocsearchSettings(
  current: Settings,
  needs: Needs,
  isEmpty: boolean,
  custom: Settings = {},
): Settings {
  const missing = sharedSettings(
    current,
    { ...needs, facets: new Set(['type', 'tags', ...needs.facets]), hasParts: true },
    isEmpty,
  );

  const searchable = current.searchableAttributes ?? ['*'];
  const displayed = current.displayedAttributes ?? ['*'];
  const isNewToIndex = !searchable.some((name) => name.startsWith('hierarchy_'));
  if (searchable.includes('*') ? isEmpty : isNewToIndex) {
    missing.searchableAttributes = [...new Set([...SEARCHABLE, ...searchable])].filter((name) => name !== '*');
  }
  if (displayed.includes('*') ? isEmpty : !displayed.includes('hierarchy_lvl0')) {
    missing.displayedAttributes = [...new Set([...DISPLAYED, ...displayed])].filter((name) => name !== '*');
  }
  if (isNewToIndex && !current.rankingRules?.some((rule) => rule.includes(':'))) missing.rankingRules = RANKING;

  const held: Record<string, unknown> = current;
  const wanted = Object.entries({ ...missing, ...custom });
  return Object.fromEntries(wanted.filter(([key, value]) => !holds(held[key], value, key)));
}

function holds(held: unknown, wanted: unknown, key: string): boolean {
  if (UNORDERED.test(key) && Array.isArray(held) && Array.isArray(wanted)) {
    return isDeepStrictEqual(new Set(held), new Set(wanted));
  }
  // The server merges an object into what it has, save for the synonyms. It gives an embedder's key back masked.
  if (isObject(held) && isObject(wanted) && key !== 'synonyms')
    return Object.entries(wanted).every(([name, value]) => name === 'apiKey' || holds(held[name], value, name));
  return isDeepStrictEqual(held, wanted);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
