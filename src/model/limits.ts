const MIB = 1024 * 1024;

/** Set well above real use. Past one, that item is refused and the crawl goes on. See docs/limits.md. */
export const LIMITS = {
  /** After decompression. */
  pageBytes: 32 * MIB,
  domNodes: 1_000_000,
  /** Deeper elements keep their text and lose their structure. */
  domDepth: 512,
  linksPerPage: 150_000,
  urlLength: 4096,
  redirectHops: 20,
  robotsBytes: 512_000,
  /** After decompression. */
  sitemapBytes: 100 * MIB,
  /** In one file. The protocol allows 50,000. */
  sitemapEntries: 250_000,
  sitemapNesting: 5,
  sitemapFiles: 5000,
  pathDepth: 24,
  /** How often one run of path segments may stand in a path. */
  segmentRepeats: 3,
  queryParameters: 24,
  crawlDelayMs: 60_000,
  retryAfterMs: 60_000,
  /** Unless the job says otherwise. */
  waitForWorkersMs: 60_000,
} as const;

/** For the regular expressions of a job with `linearPatterns`. Past one, the job is refused. */
export const PATTERN_LIMITS = {
  count: 100,
  /** Of one pattern, in characters. */
  length: 500,
  /** Of all of them, as RE2 compiles them: about one for each character, with counted repeats written out. */
  instructions: 3000,
  /** How long one list of patterns may keep the process from other work. */
  stretchMs: 3000,
} as const;
