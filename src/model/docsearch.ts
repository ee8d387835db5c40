import { FIELD_NAME } from './field-name.ts';
import type { SnapshotElement } from './snapshot.ts';

/** `lvl0` to `lvl6`. */
export const LEVELS = 7;

const OWN_FIELD =
  /^(?:hierarchy_.*|url(?:_without_.*)?|content|type|anchor|no_variables|level|position|objectID|id|indexedBy|site|hash|textHash|textLength|crawlState|distinctKey|isPublic|parts?)$/;

/**
 * Whether a config or a meta tag may add a field of this name to a record. None may replace what a search box shows or
 * a plan relies on.
 */
export function isFreeFieldName(name: string): boolean {
  return FIELD_NAME.test(name) && !OWN_FIELD.test(name);
}

/** One heading, or one piece of text under its headings. Its texts are HTML, as the search boxes take them. */
export interface Passage {
  /** From `lvl0` down; `null` where a level is not set. */
  trail: (string | null)[];
  /** For a heading: its place in `trail`. */
  level?: number;
  content?: string;
  /** What follows `#` in a link to it, or nothing. */
  anchor: string;
  /** It is of the document's secondary text. */
  isSecondary?: true;
}

/** What the selectors of a docs-scraper config took from one page. */
export interface Scraped {
  passages: Passage[];
  /** Further fields of each of the page's records. */
  fields: Record<string, unknown>;
  /** The values of its start URL's variables. */
  variables: Record<string, string>;
  /** Why there are no passages. `exclude`: the config wants none. */
  refusal?: { rule: 'exclude' | 'no-text'; reason: string };
}

/** The part of a docs-scraper config that says what to take from a page. */
export interface ScrapeRules {
  /** The first that matches a page applies. Without any, the sitemaps alone name the pages. */
  startUrls: StartUrl[];
  /** By `selectors_key`. Pages that match no start URL get `default`. */
  selectorSets: Record<string, SelectorSet>;
  /** CSS selectors for what to take out of a page first. */
  exclude: string[];
  stopContent: string[];
  keepTags: string[];
  onlyContentLevel: boolean;
  scrapeStartUrls: boolean;
}

export interface StartUrl {
  seed: string;
  /** The source of a regular expression for the pages that it covers. */
  pattern: string;
  selectorsKey: string;
  /** `false`: the seed only leads to other pages. */
  scrape: boolean;
  fields: Record<string, unknown>;
  variables: Record<string, string>;
}

export interface SelectorSet {
  /** From `lvl0` down. */
  levels: Selector[];
  content?: Selector;
  fields: Record<string, Selector>;
  minIndexedLevel: number;
}

export interface Selector {
  /** An empty one matches nothing. */
  selector: string;
  type: 'css' | 'xpath';
  /** Its matches hold for the whole page, wherever they stand. */
  global: boolean;
  defaultValue?: string;
  stripChars: string;
}

/** The search boxes put records into `innerHTML`. An ampersand that starts no entity stays, so that `Q&A` is found. */
export function asHtml(text: string): string {
  return text
    .replace(/&(?=#|[a-z][a-z\d]*;)/gi, '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('"', '&quot;');
}

/** What a selector has found. */
export interface Match {
  element: SnapshotElement;
  /** Where XPath chose an attribute or a text of the element, and not all of it. */
  text?: string;
}
