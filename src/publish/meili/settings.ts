import { isDeepStrictEqual } from 'node:util';
import type { Settings } from 'meilisearch';
import type { Synonyms } from '../../model/search-hints.ts';
import { foldText } from '../../model/text.ts';

/** What the records about to be written ask of the index. */
export interface Needs {
  facets: ReadonlySet<string>;
  /** Some page takes more than one record. */
  hasParts: boolean;
  /** Those of `OPTIONAL_TEXTS` that some record has. */
  texts: ReadonlySet<string>;
  synonyms?: Synonyms;
}

export const OPTIONAL_TEXTS = { linkTexts: 'hints.linkTexts', secondary: 'secondary', segmented: 'segmented' } as const;

/** In the order of their rank. */
const ABOVE_CONTENT = ['title', 'headings', OPTIONAL_TEXTS.linkTexts, 'description', 'identifiers'];
const BELOW_CONTENT = [OPTIONAL_TEXTS.segmented, OPTIONAL_TEXTS.secondary];
const SEARCHABLE = [...ABOVE_CONTENT, 'content', ...BELOW_CONTENT];
const FILTERABLE = ['site', 'lang', 'isPublic'];
/** What a search for pages filters on by itself. */
const PAGE_FILTERS = [
  'distinctKey',
  'part',
  'hints.boost',
  'hints.edition.group',
  'hints.edition.age',
  'hints.edition.isDefault',
];
/** Meilisearch does not end a word at these, so it would not find `name` in `--flag=name`. */
const SEPARATORS = ['<', '>', '=', '|', '+', '$', '`', '\t', '\u00a0'];
/** Each one slows every write, and a site can invent any number of facets. */
const MAX_FILTERABLE = 64;

/**
 * The settings to add. What the index's owner chose stays, and so does a default that documents already rely on:
 * only an empty index gets the settings that change how every document is searched.
 */
export function missingSettings(current: Settings, needs: Needs, isEmpty: boolean): Settings {
  const missing = sharedSettings(current, needs, isEmpty, PAGE_FILTERS);

  const searchable = current.searchableAttributes ?? ['*'];
  if (searchable.includes('*')) {
    if (isEmpty) missing.searchableAttributes = SEARCHABLE;
  } else if (!searchable.includes('content')) {
    missing.searchableAttributes = [...new Set([...searchable, ...SEARCHABLE])];
  } else if (searchable.includes('hierarchy_lvl0') && !searchable.includes('title')) {
    missing.searchableAttributes = [...new Set([...ABOVE_CONTENT, ...searchable, ...BELOW_CONTENT])];
  } else if ([...needs.texts].some((name) => !searchable.includes(name))) {
    // Not before a page needs it, since the server then indexes every document again.
    missing.searchableAttributes = [...new Set([...searchable, ...needs.texts])];
  }

  // An index that held section records shows only their fields.
  const displayed = current.displayedAttributes ?? [];
  if (displayed.includes('hierarchy_lvl0') && !displayed.includes('title')) missing.displayedAttributes = ['*'];
  return missing;
}

/** The missing settings that page records and section records both need. */
export function sharedSettings(current: Settings, needs: Needs, isEmpty: boolean, ownFilters: string[] = []): Settings {
  const missing: Settings = {};

  const filterable = current.filterableAttributes ?? [];
  const isNew = (name: string): boolean => filterRuleFor(current, name) === undefined;
  const own = [...FILTERABLE, ...ownFilters].filter(isNew);
  const facets = [...needs.facets].filter((name) => isNew(name) && !own.includes(name));
  const added = [...own, ...facets.slice(0, Math.max(0, MAX_FILTERABLE - filterable.length - own.length))];
  if (added.length > 0) missing.filterableAttributes = [...filterable, ...added];

  if (!current.distinctAttribute && (isEmpty || needs.hasParts)) missing.distinctAttribute = 'distinctKey';
  if (isEmpty && !current.separatorTokens?.length && !current.nonSeparatorTokens?.length) {
    missing.separatorTokens = SEPARATORS;
  }
  const synonyms = { ...current.synonyms, ...synonymsSetting(needs.synonyms ?? []) };
  if (!isDeepStrictEqual(synonyms, current.synonyms ?? {})) missing.synonyms = synonyms;
  return missing;
}

export function canFilterOn(settings: Settings, name: string): boolean {
  const rule = filterRuleFor(settings, name);
  return rule !== undefined && (typeof rule === 'string' || rule.features?.filter?.equality !== false);
}

/** Since Meilisearch 1.14 a rule may be an object with patterns. The first one that fits a field decides. */
function filterRuleFor(
  { filterableAttributes }: Settings,
  name: string,
): NonNullable<Settings['filterableAttributes']>[number] | undefined {
  const fits = (pattern: string): boolean => {
    const [, before, text = '', after] = /^(\*?)(.*?)(\*?)$/s.exec(pattern) ?? [];
    if (before && after) return name.includes(text);
    return before ? name.endsWith(text) : after ? name.startsWith(text) : name === text;
  };
  return filterableAttributes?.find((rule) =>
    typeof rule === 'string' ? rule === name : rule.attributePatterns.some(fits),
  );
}

/** Meilisearch takes each word with the others that it stands for. */
function synonymsSetting(synonyms: Synonyms): Record<string, string[]> {
  const sets = synonyms.map((words) => words.map(foldText));
  const othersOf = (word: string): string[] =>
    [...new Set(sets.filter((set) => set.includes(word)).flat())].filter((other) => other !== word);
  return Object.fromEntries(sets.flat().map((word) => [word, othersOf(word)]));
}
