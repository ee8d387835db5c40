import { z } from 'zod';
import { crawlSchema } from '../options.ts';
import { text, toggle } from '../values.ts';
import { pipelinesSchema } from './pipelines-schema.ts';

const option = crawlSchema.shape;

type Bare<Schema> = Schema extends z.ZodDefault<infer Inner> | z.ZodOptional<infer Inner> ? Inner : never;

/** An option as the flags check it, less its default: what a manifest leaves out may come from the environment. */
function bare<Schema extends z.ZodDefault | z.ZodOptional>(schema: Schema): Bare<Schema> {
  return schema.unwrap() as Bare<Schema>;
}

function key<Schema extends z.ZodDefault | z.ZodOptional>(schema: Schema, help: string): z.ZodOptional<Bare<Schema>> {
  return z.optional(bare(schema)).describe(help);
}

function part<Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  params: Shape,
  help: string,
): z.ZodObject<{ kind: z.ZodLiteral<Kind>; params: z.ZodObject<Shape, z.core.$strict> }, z.core.$strict> {
  return z.strictObject({ kind: z.literal(kind), params: z.strictObject(params) }).describe(help);
}

const switchFor = (help: string): z.ZodOptional<z.ZodBoolean> => toggle.optional().describe(help);
const urls = option.seeds.min(1, 'must name a URL');
const maxDepth = part('max_depth', { max_depth: bare(option.maxDepth) }, 'Follow this many links from a seed.');

const seed = z.discriminatedUnion('kind', [
  part('static_list', { urls }, 'Start from these pages.'),
  part('sitemap', { urls }, 'Start from every page that these sitemaps list.'),
  part('file', { path: text }, 'Start from the URLs in a text file or a table.'),
]);

const stoppingCriterion = z.discriminatedUnion('kind', [
  part('max_urls', { max_urls: bare(option.maxPages) }, 'Stop after this many pages; 0 is no cap.'),
  maxDepth,
  part('max_age', { max_age: bare(option.maxTime) }, 'Stop once the run has lasted this long.'),
  part('max_failures', { max_failures: bare(option.maxFailures) }, 'Stop after this many failed pages.'),
  part(
    'max_empty_evaluations',
    { max_empty_evaluations: bare(option.maxEmptyEvaluations) },
    'Stop once this many pages in a row led to no new URL.',
  ),
]);

const filter = z.discriminatedUnion('kind', [
  part(
    'regex_patterns',
    {
      allow: key(option.include, 'Visit only URLs that match one of these.'),
      deny: key(option.exclude, 'Leave out, and remove, URLs that match one of these.'),
      visit_all: key(option.visitAll, 'Visit every URL that matches one of these, even if its pattern adds nothing.'),
    },
    'Regular expressions, searched for in the whole URL.',
  ),
  maxDepth,
  part('budget', { max_urls: bare(option.budget) }, 'Visit at most this many pages of each host.'),
  part(
    'robots_txt',
    { enabled: switchFor('false ignores robots.txt and the robots tags.') },
    'On unless turned off.',
  ).partial({ params: true }),
]);

const sanitize = bare(option.sanitize).shape;
const mutator = z.discriminatedUnion('kind', [
  part(
    'sanitize',
    {
      strip_fragment: key(sanitize.stripFragment, 'Drop fragments that are routes, such as #/about, too.'),
      strip_query: key(sanitize.stripQuery, 'Drop the whole query.'),
      strip_params: key(sanitize.stripParams, 'Drop these parameters; a * at the end stands for anything.'),
    },
    'Rewrite links and sitemap entries before they are requested.',
  ),
]);

const noParams = z.strictObject({}).optional();

const fetcher = z.strictObject({
  client: z
    .strictObject({ kind: z.enum(['auto', 'browser', 'standard']), params: noParams })
    .optional()
    .describe('standard uses no browser, browser loads every page in full, auto takes audited shortcuts.'),
  timeout: key(option.timeout, 'Give up on a page after this long.'),
  max_retries: key(option.maxRetries, 'Further tries for a page that failed.'),
  concurrency: key(option.concurrency, 'Pages open at once.'),
  delay: key(option.delay, 'The time between page loads on one origin.'),
  own_site: key(option.ownSite, 'Allow a delay below 500ms on a public host.'),
  user_agent: key(option.userAgent, 'The User-Agent to send.'),
  proxy: key(option.proxy, 'Send every request through this http(s) proxy.'),
  browser_path: key(option.browserPath, 'The Chromium, Chrome or Edge to use.'),
  headed: key(option.headed, 'Show the browser.'),
  redis: key(option.redis, 'Let the workers on this Redis or Valkey load the pages.'),
  wait_for_workers: key(option.waitForWorkers, 'Stop after this long with no worker or no Redis.'),
});

const reading = z.strictObject({
  wait_for: key(option.waitFor, 'Read a page only once this selector matches.'),
  content: key(option.content, 'Take the text from the elements that match this selector.'),
  remove: key(option.remove, 'Selectors for elements to leave out.'),
  explore: key(option.explore, 'Press every control that is no action, on every page and also when signed in.'),
  locale: key(option.locale, 'The language to ask the site for, such as de.'),
  files: key(option.files, 'The kinds of linked file whose text is indexed.'),
  block: key(option.block, 'Withhold requests whose URL contains one of these; * is anything.'),
  block_telemetry: key(option.blockTelemetry, 'false lets known analytics and error trackers through.'),
});

const access = z.strictObject({
  headers: key(option.headers, 'Headers to send to the site, by name.'),
  basic_auth: key(option.basicAuth, 'USER:PASSWORD for HTTP basic authentication.'),
  storage_state: key(option.storageState, 'Cookies and storage saved by Playwright, or their file.'),
  login: key(text.optional(), 'A Playwright script that signs in first.'),
  allow_requests: key(option.allowRequests, 'Writes that a signed-in page may send: patterns for "METHOD URL".'),
  wait_for_server: key(option.waitForServer, "Wait this long for the seeds' servers to come up."),
  trust_origins: key(option.trustOrigins, 'API or sign-in origins that get the credentials too.'),
  insecure: key(option.insecure, 'Accept any TLS certificate.'),
  map_origins: key(option.mapOrigins, 'Origins in links and sitemaps, each with the origin to request instead.'),
  public_url: key(option.publicUrl, 'The origin to write into the documents.'),
});

const publishing = z.strictObject({
  meili: key(option.meili, 'false keeps to the embedded index.'),
  meili_url: key(option.meiliUrl, 'The Meilisearch server.'),
  meili_key: key(option.meiliKey, 'Its API key.'),
  index: key(option.index, 'Its index.'),
  site: key(option.site, 'The site that the documents belong to; by default, their origin.'),
  format: key(option.format, "docsearch writes docs-scraper's section records."),
  expect: key(option.expect, 'Each is "query=/path": a page that must be among the first three hits.'),
  boost: key(option.boost, 'Each is "/path=2": search multiplies the score of the pages whose path starts so.'),
  synonyms: key(option.synonyms, 'Each lists words that mean the same, as "k8s,kubernetes" does.'),
  publish_private: key(
    option.publishPrivate,
    'Let a signed-in crawl write into a site that an anonymous one has filled.',
  ),
  force_prune: key(option.forcePrune, 'Accept every loss: all that is held, and a plan that removes much of the site.'),
  dry_run: key(option.dryRun, 'Print the plan and change no index.'),
});

const state = z.strictObject({
  data_dir: key(option.dataDir, 'Where crawls and the embedded index are kept.'),
  resume: key(option.resume, 'Continue a crawl that was interrupted.'),
  revisit: key(option.revisit, 'Request only the pages that are due, given this maximum age.'),
});

const output = z.strictObject({
  jsonl: text.optional().describe('Write the published documents to this file.'),
  json: switchFor('Print the result as JSON.'),
  quiet: switchFor('Print only warnings, errors and the result.'),
  verbose: switchFor('Print every page, and lists in full.'),
});

const config = z.strictObject({
  seeds: z.array(seed).optional().describe('Where the crawl starts.'),
  scope: key(option.scope, 'seed: a seed that ends in / keeps the crawl in that folder. origin: it never does.'),
  stopping_criteria: z.array(stoppingCriterion).optional().describe('The first that is met ends the crawl.'),
  filters: z.array(filter).optional().describe('Which URLs are visited.'),
  ranker: z
    .strictObject({ kind: bare(option.ranker), params: noParams })
    .optional()
    .describe('Which page is visited next.'),
  mutators: z.array(mutator).optional(),
  fetcher: fetcher.optional().describe('How pages are requested.'),
  reading: reading.optional().describe('What is read of a page.'),
  access: access.optional().describe('Signing in, and preview builds.'),
  publishing: publishing.optional().describe('The search index.'),
  state: state.optional(),
  output: output.optional().describe('What the command prints and writes.'),
  pipelines: pipelinesSchema.optional(),
});

export const MANIFEST_VERSION = 1;

export const manifestSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(MANIFEST_VERSION).optional().describe('The format of this file. Left out, it is 1.'),
    name: text.describe('What the job is called.'),
    labels: z.record(z.string(), z.string()).optional().describe('Names and values to find the job by.'),
    config,
  })
  .meta({ title: 'render-crawl manifest' });

/** A manifest as the user writes it, before defaults are filled in. */
export type Manifest = z.input<typeof manifestSchema>;
export type Config = Manifest['config'];
