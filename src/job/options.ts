import { z } from 'zod';
import type { Expectation, LogIn } from '../model/job.ts';
import type { Boost } from '../model/search-hints.ts';
import { DEFAULTS } from './defaults.ts';
import { sessionSchema } from './session.ts';
import {
  address,
  count,
  duration,
  headers,
  indexName,
  list,
  meiliKey,
  origin,
  parsed,
  pattern,
  text,
  timeout,
  toggle,
} from './values.ts';

function parseExpectation(input: string): Expectation | undefined {
  const line = input.trim();
  const at = line.search(/(?!^)=\s*(?:\/|https?:\/\/)/);
  return at < 0 ? undefined : { query: line.slice(0, at).trim(), page: line.slice(at + 1).trim() };
}

function parseBoost(input: string): Boost | undefined {
  const [, path, factor] = /^\s*(\/.*?)\s*=\s*(\d*\.?\d+)\s*$/.exec(input) ?? [];
  return path !== undefined && Number(factor) > 0 ? { path, factor: Number(factor) } : undefined;
}

function parseSynonyms(input: string): string[] | undefined {
  const words = input.split(/[,，、]/).map((word) => word.trim());
  return words.length > 1 && words.every((word) => /[\p{L}\p{N}]/u.test(word)) ? words : undefined;
}

/** Also takes a tag as POSIX writes it: `pt_BR.UTF-8`. */
function parseLocale(input: string): string | undefined {
  try {
    const { language, baseName } = new Intl.Locale(input.trim().replace(/\..*/, '').replaceAll('_', '-'));
    return language.length <= 3 ? baseName : undefined;
  } catch {
    return undefined;
  }
}

const indexOptions = {
  /** `false` keeps to the embedded index. */
  meili: toggle.default(true),
  meiliUrl: text.optional(),
  meiliKey: meiliKey.optional(),
  /** The name of the Meilisearch index. */
  index: indexName.default(DEFAULTS.index),
  /** The `site` of the documents. By default it is each page's origin. */
  site: text.optional(),
  dataDir: text.default(DEFAULTS.dataDir),
};

export const crawlSchema = z.strictObject({
  /** Where the crawl starts. A seed that ends in `/` narrows it to that folder. */
  seeds: list(address),
  /** Sitemaps whose pages are seeds too. With one, `seeds` may be empty. */
  sitemapSeeds: list(address).default([]),
  /** 0 is no cap. */
  maxPages: count(0).default(DEFAULTS.maxPages),
  /** Seeds are at depth 0. */
  maxDepth: count(0).optional(),
  /** A duration such as `10m`. */
  maxTime: timeout.optional(),
  maxFailures: count(1).optional(),
  /** Stops once this many pages in a row led to no new URL. */
  maxEmptyEvaluations: count(1).optional(),
  budget: count(1).optional(),
  /** Which page is next: the shallowest, the deepest, or the one that the links so far make most important. */
  ranker: z.enum(['breadth', 'depth', 'page_rank'], 'must be breadth, depth or page_rank').default(DEFAULTS.ranker),
  /** Rewrites links and sitemap entries. A `*` at the end of a parameter's name stands for anything. */
  sanitize: z
    .strictObject(
      { stripFragment: toggle.default(false), stripQuery: toggle.default(false), stripParams: list(text).default([]) },
      'must be an object',
    )
    .optional(),
  /** For one page; a duration such as `30s`. */
  timeout: timeout.default(DEFAULTS.timeout),
  maxRetries: count(0).default(DEFAULTS.maxRetries),
  scope: z.enum(['seed', 'origin'], 'must be seed or origin').default(DEFAULTS.scope),
  /** Regular expressions, searched for in the whole URL. */
  include: list(pattern).default([]),
  exclude: list(pattern).default([]),
  /** Regular expressions: URLs that match are all visited, even if their pattern adds nothing. */
  visitAll: list(pattern).optional(),

  concurrency: count(1).optional(),
  /** Between two page loads on one origin; a duration such as `500ms`. */
  delay: duration.optional(),
  ownSite: toggle.default(false),
  ignoreRobots: toggle.default(false),
  userAgent: z
    .string('must be one line of ASCII text')
    .regex(/^[\x20-\x7e]+$/)
    .default(DEFAULTS.userAgent),
  proxy: text.optional(),
  /** The URL of a Redis or Valkey. The workers on it load the pages, in place of this machine. */
  redis: text.optional(),
  /** How long to wait while there is no worker, or no Redis; a duration such as `5m`. */
  waitForWorkers: duration.optional(),

  render: z.enum(['auto', 'always', 'never'], 'must be auto, always or never').default(DEFAULTS.render),
  waitFor: text.optional(),
  content: text.optional(),
  remove: list(text).default([]),
  explore: toggle.default(false),
  /** The language to ask the site for, such as `de` or `pt-BR`. By default none is asked for. */
  locale: parsed(parseLocale, 'must be a language tag, such as de or pt-BR').optional(),
  /** The kinds of linked file whose text is indexed. */
  files: list(z.enum(['pdf'], 'must be pdf')).optional(),
  /** Requests to withhold: text that the URL contains, with `*` for anything. */
  block: list(text).default([]),
  /** `false` lets requests to known analytics and error trackers through. */
  blockTelemetry: toggle.default(true),
  browserPath: text.optional(),
  headed: toggle.default(false),

  /** Sent to the seeds' origins and the trusted ones only. */
  headers: headers.default({}),
  /** `USER:PASSWORD`. */
  basicAuth: z.string('must have the form USER:PASSWORD').includes(':').optional(),
  /** Playwright's storage state, or the path of a file that holds it. */
  storageState: z.union([text, sessionSchema], "must be a file name or Playwright's storage state").optional(),
  /** A function that signs in on a Playwright page, or the path of a module whose default export does. */
  login: z
    .union([text, z.custom<LogIn>((value) => typeof value === 'function')], 'must be a file name or a function')
    .optional(),
  /** Regular expressions, searched for in `METHOD URL`: writing requests that a signed-in page may send. */
  allowRequests: list(pattern).optional(),
  /** How long to wait for the seeds' servers to come up; a duration such as `60s`. */
  waitForServer: duration.optional(),
  trustOrigins: list(origin).default([]),
  insecure: toggle.default(false),
  /** Origins in links and sitemaps, each with the origin to request in its place. */
  mapOrigins: z.record(origin, origin, 'must map origins, such as https://example.com, to origins').default({}),
  publicUrl: origin.optional(),

  ...indexOptions,
  /** What Meilisearch gets: a document for each page, or docs-scraper's records for each section. */
  format: z.enum(['pages', 'docsearch'], 'must be pages or docsearch').optional(),
  /** Each is `QUERY=/path`: a page that must be among the query's first three hits afterwards. */
  expect: list(parsed(parseExpectation, 'must have the form "query=/path"')).default([]),
  /** Each is `/path=FACTOR`: search multiplies the score of the pages whose path starts so. */
  boost: list(parsed(parseBoost, 'must have the form "/path=2", with a number above 0')).optional(),
  /** Each lists words that search takes to mean the same, with commas between them. */
  synonyms: list(parsed(parseSynonyms, 'must list two or more words with commas, as in "k8s,kubernetes"')).optional(),
  publishPrivate: toggle.default(false),
  forcePrune: toggle.default(false),
  dryRun: toggle.default(false),
  resume: toggle.default(false),
  /** Requests only the pages that are due, and each once it has gone unseen for this long; a duration such as `7d`. */
  revisit: timeout.optional(),
});

export const searchSchema = z.strictObject({
  query: z.string('must be text'),
  limit: count(1).default(DEFAULTS.searchLimit),
  /** As the page declares it, such as `en`. */
  lang: text.optional(),
  /** A page's `docsearch:version` meta tag. */
  version: text.optional(),
  /** Of a page that has translations, the one in this language is shown. */
  preferLang: text.optional(),
  ...indexOptions,
});

/** No message repeats the value of one of these. */
export const SECRET_OPTIONS: ReadonlySet<string> = new Set([
  'basicAuth',
  'headers',
  'meiliKey',
  'proxy',
  'redis',
  'storageState',
]);

export type CrawlOptions = z.input<typeof crawlSchema>;
export type SearchOptions = z.input<typeof searchSchema>;
/** With the defaults filled in. */
export type CheckedOptions = z.output<typeof crawlSchema>;
