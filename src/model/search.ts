export interface SearchQuery {
  /** Any text is a valid query. */
  text: string;
  site?: string;
  limit: number;
}

export interface SearchResult {
  /** The index that answered, such as "the embedded index". */
  source: string;
  /** Best first, one for each page. */
  hits: SearchHit[];
}

export interface SearchHit {
  url: string;
  title: string;
  site: string;
  /** The section that holds the match. */
  section?: { heading: string; anchor: string };
  /** Plain text around the match. */
  snippet: string;
  /** The matches within `snippet`, as start and end offsets. */
  highlights: [number, number][];
}
