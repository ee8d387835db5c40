import type { Page } from 'playwright';
import type { ScrapeRules } from './docsearch.ts';
import type { Pipeline } from './pipeline.ts';
import type { Boost, Synonyms } from './search-hints.ts';
import { isSecretHeader } from './secret-names.ts';
import type { Session } from './session.ts';

/** Everything a run needs, as plain data. Nothing below the front ends reads flags or the environment. */
export interface Job extends Bounds, Politeness, ReadingOptions, Access, Publishing, Guards {
  /** Absolute http(s) URLs without credentials, as they are to be requested. */
  seeds: string[];
  /** Those of the seeds that are sitemaps. Each stands for the pages that it lists. */
  sitemapSeeds?: string[];
  /** An absolute path. */
  dataDir: string;
  resume: boolean;
  /** The name of its unfinished crawl in the data directory. Left out, runs of the same seeds share one. */
  runName?: string;
  /** The URL of a Redis, with its password. The workers on it visit the pages, in place of this machine. */
  redis?: string;
  /** How long pages may wait while there is no worker, or no Redis. */
  waitForWorkersMs?: number;
  /** A page is requested only when it is due: sooner if it changes often, and always after `maxAgeMs`. */
  revisit?: { maxAgeMs: number };
}

/** For a job from someone who is not trusted with the machine that runs it. */
export interface Guards {
  /** No connection is made to an address that is not public. */
  publicOnly?: boolean;
  /** The job's regular expressions are matched in linear time, by RE2's rules. */
  linearPatterns?: boolean;
}

export interface Bounds {
  /** 0 is no cap. */
  maxPages: number;
  /** Seeds are at depth 0. */
  maxDepth?: number;
  maxTimeMs?: number;
  maxFailures?: number;
  /** So many pages in a row may lead to no new URL. */
  maxEmptyEvaluations?: number;
  /** The most pages of each host. */
  budget?: number;
  /** What the user calls the caps, where that is not the option's name. */
  capNames?: Partial<Record<Cap, string>>;
  ranker: 'breadth' | 'depth' | 'page_rank';
  sanitize?: Sanitizing;
  /** The one deadline of a visit. */
  timeoutMs: number;
  maxRetries: number;
  /** `seed`: a seed that ends in `/` narrows the crawl to that folder. `origin`: it never does. */
  scope: 'seed' | 'origin';
  /** Sources of regular expressions, searched for in the whole URL. Seeds always pass. */
  include: string[];
  exclude: string[];
  /** URLs that match one of these are all visited, even if their pattern adds nothing. */
  visitAll?: string[];
  /** Sitemaps to read besides those that the site declares. */
  sitemaps?: string[];
  /** Like `include`, for the entries of sitemaps alone. */
  sitemapInclude?: string[];
  /** Leaves out the translations that the entries of sitemaps name. */
  skipsSitemapAlternates?: boolean;
}

/** The options that can end a crawl before it has seen every page. */
export const CAPS = ['maxPages', 'maxDepth', 'maxTime', 'maxFailures', 'maxEmptyEvaluations', 'budget'] as const;
export type Cap = (typeof CAPS)[number];

/** What is cut from links and sitemap entries before they are requested. */
export interface Sanitizing {
  /** Routes such as `#/about`. Other fragments are never requested anyway. */
  stripFragment: boolean;
  stripQuery: boolean;
  /** Names of parameters; a `*` at the end stands for anything. */
  stripParams: string[];
}

export interface Politeness {
  /** Pages open at once. Left out, it follows the machine. */
  concurrency?: number;
  /** The least time between two page loads on one origin. Left out, it follows the kind of host. */
  delayMs?: number;
  /** Lifts the floor on the delay for public hosts. */
  ownSite: boolean;
  ignoreRobots: boolean;
  userAgent: string;
  proxy?: ProxySettings;
}

export interface ProxySettings {
  /** The proxy's URL, with its credentials if it has any, for http: and for https: requests. */
  http?: string;
  https?: string;
  /** Hosts that are reached directly, written as in `NO_PROXY`. */
  bypass: string[];
}

export interface ReadingOptions {
  render: 'auto' | 'always' | 'never';
  /** A selector that must match before a page is read. */
  waitFor?: string;
  /** A selector for the content, in place of the search for it. */
  content?: string;
  /** Selectors for what to leave out of the text. */
  remove: string[];
  /** Selectors whose matches, anywhere in the page, are kept in its article as `selected`. */
  select?: string[];
  /** From a docs-scraper config: what to make section records of. */
  scrape?: ScrapeRules;
  explore: boolean;
  /** The language to ask for, as a BCP 47 tag. Left out, none is asked for. */
  locale?: string;
  /** The kinds of linked file whose text is indexed. */
  files?: 'pdf'[];
  /** Whether requests to known analytics and error trackers are withheld. */
  blockTelemetry: boolean;
  /** Further requests to withhold: text that the URL contains, with `*` for anything. */
  block: string[];
  browserPath?: string;
  headed: boolean;
}

export interface Access {
  /** Origin, then lower-case header name, then value. A header goes to its origin and no other. */
  credentials: Record<string, Record<string, string>>;
  /** The values in the seeds' queries that sign a visitor in. */
  seedTokens?: string[];
  /** The cookies and storage of a signed-in visitor. */
  session?: Session;
  /** API or sign-in origins: they count as the site's own and are never indexed. */
  trustOrigins: string[];
  insecure: boolean;
  /** Signs in, or is the absolute path of a module whose default export does. */
  login?: string | LogIn;
  /** Where the picture of a login that failed goes, if not into the data directory. */
  screenshotDir?: string;
  /** Sources of regular expressions, searched for in `METHOD URL`: writing requests that a signed-in page may send. */
  allowRequests?: string[];
  /** How long to wait for the seeds' servers to come up. */
  waitForServerMs?: number;
  /** Origins in links and sitemaps, each with the origin that is requested in its place. */
  mapOrigins: Record<string, string>;
}

export interface Publishing {
  meili?: MeiliDestination;
  /** The `site` of every document. Left out, it is each page's origin. */
  site?: string;
  /** The origin that is written into documents in place of the crawled one. */
  publicUrl?: string;
  /** What Meilisearch gets: a document for each page, or docs-scraper's records for each section. Left out, an index keeps its format. */
  format?: 'pages' | 'docsearch';
  /** For `docsearch`: Meilisearch settings that replace ours, and records that belong to no page. */
  customSettings?: Record<string, unknown>;
  extraRecords?: Record<string, unknown>[];
  expect?: Expectation[];
  boosts?: Boost[];
  synonyms?: Synonyms;
  /** Deliveries besides the embedded index and `meili`. */
  pipelines?: Pipeline[];
  /** Lets a signed-in crawl write into a site that an anonymous one has filled. */
  publishPrivate?: boolean;
  forcePrune: boolean;
  dryRun: boolean;
}

/** A page that must be among a query's first hits once the crawl is published. */
export interface Expectation {
  query: string;
  /** A path or a URL. */
  page: string;
}

export interface MeiliDestination {
  url: string;
  key?: string;
  index: string;
  /** Nobody named this server, so the run goes on without it if it does not answer or refuses. */
  optional: boolean;
  /** Named by whoever runs the machine and not by the job, so the job's `publicOnly` and proxy do not hold for it. */
  trusted?: boolean;
  /** Set by `guardedMeili`, so that the guard and the proxy go wherever the destination is passed. */
  publicOnly?: boolean;
  proxy?: ProxySettings;
}

export function guardedMeili(
  meili: MeiliDestination,
  { publicOnly, proxy }: Guards & Pick<Job, 'proxy'>,
): MeiliDestination {
  return meili.trusted ? meili : { ...meili, ...(publicOnly && { publicOnly }), ...(proxy && { proxy }) };
}

/** Signs in on a Playwright page that shows the first seed. */
export type LogIn = (page: Page, site: { url: string }) => unknown;

export function isSignedIn(access: Pick<Access, 'credentials' | 'seedTokens' | 'session' | 'login'>): boolean {
  const { credentials, seedTokens = [], session, login } = access;
  const hasSecretHeader = Object.values(credentials).some((headers) => Object.keys(headers).some(isSecretHeader));
  return session !== undefined || login !== undefined || seedTokens.length > 0 || hasSecretHeader;
}
