/**
 * What the whole crawl shows about one page, for search to go by. It changes with other pages, so it is stored beside
 * the document and is no part of its hash.
 */
export interface SearchHints {
  edition?: Edition;
  /** Nearly all of its text stands on other pages, as that of an all-in-one page or of an index does. */
  repeatsOthers?: true;
  /** What other pages call it in their links, the commonest first, and how many of them use each text. */
  linkTexts?: string[];
  linkCounts?: number[];
  /** Multiplies its score. */
  boost?: number;
}

/** A page's place among its other versions and translations. */
export interface Edition {
  /** All editions of a page share it. */
  group: string;
  /** Empty if the page names none. */
  version: string;
  /** 0 for the current version, and higher for each that a visitor is less likely to want. */
  age: number;
  /** It stands for the group where the visitor's language has no edition. */
  isDefault: boolean;
}

/** Pages whose path starts so have their score multiplied. */
export interface Boost {
  path: string;
  factor: number;
}

/** Each entry lists words or phrases that mean the same. */
export type Synonyms = string[][];

/** Where a target gets the hints of the pages that a run has read. */
export interface HintSource {
  byId: ReadonlyMap<string, SearchHints>;
  /** The run missed some indexed pages, so the hints that a page already has are better than these. */
  isPartial: boolean;
}
