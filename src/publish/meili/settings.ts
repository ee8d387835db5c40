import type { Settings } from 'meilisearch';

/** What the records about to be written ask of the index. */
export interface Needs {
  facets: ReadonlySet<string>;
  /** Some page takes more than one record. */
  hasParts: boolean;
  hasSecondary: boolean;
}

/** In the order of their rank. */
const ABOVE_CONTENT = ['title', 'headings', 'description', 'identifiers'];
const SEARCHABLE = [...ABOVE_CONTENT, 'content', 'secondary'];
const FILTERABLE = ['site', 'lang'];
/** Meilisearch does not end a word at these, so it would not find `name` in `--flag=name`. */
const SEPARATORS = ['<', '>', '=', '|', '+', '$', '`', '\t', '\u00a0'];
/** Each one slows every write, and a site can invent any number of facets. */
const MAX_FILTERABLE = 64;

/**
 * The settings to add. What the index's owner chose stays, and so does a default that documents already rely on:
 * only an empty index gets the settings that change how every document is searched.
 */
export function missingSettings(current: Settings, needs: Needs, isEmpty: boolean): Settings {
  const missing = sharedSettings(current, needs, isEmpty);

  const searchable = current.searchableAttributes ?? ['*'];
  if (searchable.includes('*')) {
    if (isEmpty) missing.searchableAttributes = SEARCHABLE;
  } else if (!searchable.includes('content')) {
    missing.searchableAttributes = [...new Set([...searchable, ...SEARCHABLE])];
  } else if (searchable.includes('hierarchy_lvl0') && !searchable.includes('title')) {
    missing.searchableAttributes = [...new Set([...ABOVE_CONTENT, ...searchable, 'secondary'])];
  } else if (needs.hasSecondary && !searchable.includes('secondary')) {
    // Not before a page needs it, since the server then indexes every document again.
    missing.searchableAttributes = [...searchable, 'secondary'];
  }

  // An index that held section records shows only their fields.
  const displayed = current.displayedAttributes ?? [];
  if (displayed.includes('hierarchy_lvl0') && !displayed.includes('title')) missing.displayedAttributes = ['*'];
  return missing;
}

/** Those that both formats need. */
export function sharedSettings(current: Settings, needs: Needs, isEmpty: boolean): Settings {
  const missing: Settings = {};

  const filterable = current.filterableAttributes ?? [];
  const isNew = (name: string): boolean => !filterable.includes(name);
  const facets = [...needs.facets].filter((name) => isNew(name) && !FILTERABLE.includes(name));
  const own = FILTERABLE.filter(isNew);
  const added = [...own, ...facets.slice(0, Math.max(0, MAX_FILTERABLE - filterable.length - own.length))];
  if (added.length > 0) missing.filterableAttributes = [...filterable, ...added];

  if (!current.distinctAttribute && (isEmpty || needs.hasParts)) missing.distinctAttribute = 'url';
  if (isEmpty && !current.separatorTokens?.length && !current.nonSeparatorTokens?.length) {
    missing.separatorTokens = SEPARATORS;
  }
  return missing;
}
