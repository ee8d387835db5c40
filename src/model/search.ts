/** `version` is the page's `docsearch:version` meta tag. */
export const FILTERS = ['site', 'lang', 'version'] as const;
export type FilterName = (typeof FILTERS)[number];
export type Filters = Partial<Record<FilterName, string>>;

/** Neither engine counts beyond this. */
export const MAX_COUNTED = 1000;

/** Start and end, in UTF-16 code units. */
export type Span = [number, number];

export interface SearchQuery extends Filters {
  /** Any text is a valid query. */
  text: string;
  /** Hits on a page of results. */
  limit: number;
  /** Counted from 1, which is the default. */
  page?: number;
  /** The visitor's language. Of a page that has translations, this one is shown. */
  preferLang?: string;
  /** Leaves out the pages that a signed-in crawl has read. */
  publicOnly?: boolean;
}

export interface SearchResult {
  /** The index that answered, such as "the embedded index". */
  source: string;
  /** Best first, one for each page with all its versions and translations. */
  hits: SearchHit[];
  /** How many pages match, up to `MAX_COUNTED`. */
  total: number;
  /** What was found in place of misspelt words, or of a query that no page matches as it was typed. */
  corrections: string[];
}

export interface SearchHit {
  url: string;
  title: string;
  titleHighlights: Span[];
  site: string;
  /** The section that holds the match. */
  section?: FoundSection;
  /** The next best sections. */
  otherSections: FoundSection[];
  /** Plain text around the match. */
  snippet: string;
  /** The matches within `snippet`. */
  highlights: Span[];
  /** Every version and translation of the page, this one among them. Absent if it has none. */
  editions?: HitEdition[];
}

export interface HitEdition {
  url: string;
  lang: string;
  /** Empty if the page names none. */
  version: string;
}

export interface FoundSection {
  heading: string;
  anchor: string;
  /** The matches within `heading`. */
  highlights: Span[];
}

/** What there is to search. */
export interface IndexOverview {
  source: string;
  isEmpty: boolean;
  /** It is empty, and a crawl is under way. */
  isCrawling?: true;
  /** The values that each filter can take, in alphabetical order. */
  filters: Record<FilterName, string[]>;
}
