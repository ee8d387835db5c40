export interface SitemapEntry {
  /** As written, so it may be relative or no URL at all. */
  location: string;
  isSitemap: boolean;
  /** It is only named as a translation of an entry. */
  isAlternate?: boolean;
  /** The latest moment that its `lastmod` may mean, as Unix time in milliseconds. */
  modifiedAt?: number;
}

/** Reads one format, a piece of text at a time. Entries are reported as they are found; faults are thrown. */
export interface SitemapParser {
  write(text: string): void;
  end(): void;
}

/** The answer is something else altogether, such as an app's HTML shell. */
export class NotASitemapError extends Error {
  constructor() {
    super('not a sitemap');
  }
}

/** Room for the longest URL and any indentation around it. A longer entry is passed over. */
export const MAX_ENTRY_LENGTH = 65_536;
