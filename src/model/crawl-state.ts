/**
 * What the next plan needs to know of a document. It is stored with the document, since a CI runner keeps nothing.
 * For a record that has none, a sketch is made from its text, and the rest is unknown.
 */
export interface CrawlState {
  /** A sample of the text, main and secondary, to compare another text with. */
  sketch: string;
  /** A sample of the main text alone, and its length. Absent if there is no other. */
  main?: { sketch: string; length: number };
  /** A short hash. */
  title?: string;
  /** How many of the site's pages it linked to. */
  links?: number;
  /** The ids of the faults that it was read with. */
  faults?: string[];
  /** The short ids of some of the pages and sitemaps that led to it. */
  sources?: string[];
  /** A short hash of how the site then answered an address that does not exist. */
  notFound?: string;
  /** It was read by a crawl that was not signed in, so its index may be open to all. */
  isPublic?: true;
  /** When the reading that last changed this state began, as Unix time in milliseconds. */
  readAt?: number;
  /** The run that made that reading. */
  run?: string;
  /** What that run found in the document's place and held back, for the next run to confirm. */
  pending?: { textHash: string; sketch: string };
}

/** In a Meilisearch record of format 1, `crawlState` is absent, or is a facet that happens to have this name. */
export function isCrawlState(value: unknown): value is CrawlState {
  return typeof value === 'object' && value !== null && 'sketch' in value && typeof value.sketch === 'string';
}
