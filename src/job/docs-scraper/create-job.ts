import type { ScrapeRules, StartUrl } from '../../model/docsearch.ts';
import type { Job } from '../../model/job.ts';
import { parseAddress } from '../address.ts';
import { createJob } from '../create-job.ts';
import type { Environment, FrontEnd } from '../front-end.ts';
import type { CrawlOptions } from '../options.ts';
import { secretsFromEnvironment } from '../secrets-from-environment.ts';
import { quote } from '../usage-error.ts';
import { ConfigFile } from './config-file.ts';
import { type Config, configSchema } from './schema.ts';
import { checkSelector, selectorSetsOf } from './selector-sets.ts';
import { startUrlsOf, urlPattern } from './start-urls.ts';

type Overrides = Partial<CrawlOptions>;

/** Keys that are not supported, each with the value at which that makes no difference. */
const HARMLESS: Record<string, unknown> = {
  strict_redirect: true,
  remove_get_params: false,
};

/** What the user calls the options that come from a config or from docs-scraper's environment. */
const KEYS: Record<string, string> = { index: 'index_uid', userAgent: 'user_agent' };
const VARIABLES: Record<string, string> = {
  meiliUrl: 'MEILISEARCH_HOST_URL',
  basicAuth: 'DOCS_SCRAPER_BASICAUTH_USERNAME',
  headers: 'CF_ACCESS_CLIENT_ID',
};

/** The job that a docs-scraper config and docs-scraper's environment variables describe. `given` overrides both. */
export async function createScraperJob(
  { name, content }: { name: string; content: Record<string, unknown> },
  given: Overrides,
  source: FrontEnd,
): Promise<{ job: Job; warnings: string[] }> {
  const file = new ConfigFile(name);
  const relevant = Object.entries(content).filter(
    ([key, value]) => value !== null && key !== '$schema' && HARMLESS[key] !== value,
  );
  const config = file.parse(configSchema, Object.fromEntries(relevant));
  file.warnOfOtherKeys(config, configSchema);

  const starts = startUrlsOf(config, file);
  const startUrls = starts.map(({ startUrl }) => startUrl);
  const sitemaps = sitemapsOf(config, file);
  const seeds =
    startUrls.length > 0 ? starts.map(({ address }) => address) : sitemaps.map((url) => new URL('.', url).href);
  if (seeds.length === 0) throw file.error('start_urls', 'or sitemap_urls must name a URL');
  const index = given.index ?? config.index_uid ?? indexNameOf(config, file);
  if (index === undefined) throw file.error('index_uid', 'must name the index');

  const patternsOf = (key: 'stop_urls' | 'sitemap_urls_regexs'): string[] =>
    config[key].map((pattern, at) => urlPattern(pattern, `${key}[${at}]`, file));
  const sitemapInclude = patternsOf('sitemap_urls_regexs');
  const forced = config.force_sitemap_urls_crawling && startUrls.length > 0 ? sitemapInclude : [];

  const [overrides, frontEnd] = secretsFromEnvironment({ seeds, ...given }, source);
  const variables = fromEnvironment(source.env, overrides);
  const options: CrawlOptions = {
    format: 'docsearch',
    scope: 'origin',
    include: [...new Set([...startUrls.map(({ pattern }) => pattern), ...forced])],
    exclude: patternsOf('stop_urls'),
    remove: config.selectors_exclude.filter((selector) => selector.trim() !== ''),
    userAgent: config.user_agent,
    index,
    ...variables,
    ...overrides,
    headers: { ...variables.headers, ...overrides.headers },
  };
  function nameOf(option: string): string {
    if (option in overrides) return frontEnd.nameOf(option);
    return option in KEYS ? file.nameOf(KEYS[option] ?? '') : (VARIABLES[option] ?? frontEnd.nameOf(option));
  }
  for (const [at, selector] of config.selectors_exclude.entries()) {
    await checkSelector({ selector, type: 'css' }, `selectors_exclude[${at}]`, file);
  }

  const job = createJob(options, { ...frontEnd, nameOf });
  if (options.meili !== false && job.meili?.optional !== false) {
    file.warnings.push('No Meilisearch is named. Set MEILISEARCH_HOST_URL, or pass --meili-url or --no-meili.');
  }
  const scrape = await scrapeRulesOf(config, { startUrls, exclude: job.remove }, file);
  const { custom_settings: customSettings, extra_records: extraRecords } = config;
  const skipsSitemapAlternates = !config.sitemap_alternate_links;
  return {
    job: { ...job, scrape, sitemaps, sitemapInclude, skipsSitemapAlternates, customSettings, extraRecords },
    warnings: file.warnings,
  };
}

/** Algolia allows characters in the name that Meilisearch does not. */
function indexNameOf({ index_name: name }: Config, file: ConfigFile): string | undefined {
  const allowed = name?.replace(/[^\w-]/g, '_');
  if (allowed !== name) file.warn('index_name', `is no name for Meilisearch, so the index is ${allowed}`);
  return allowed;
}

function sitemapsOf({ sitemap_urls }: Config, file: ConfigFile): string[] {
  return sitemap_urls.map((text, at) => {
    const url = parseAddress(text);
    if (!url) throw file.error(`sitemap_urls[${at}]`, `must be an http or https URL, not ${quote(text)}`);
    return url.href;
  });
}

async function scrapeRulesOf(
  config: Config,
  { startUrls, exclude }: { startUrls: StartUrl[]; exclude: string[] },
  file: ConfigFile,
): Promise<ScrapeRules> {
  const selectorSets = await selectorSetsOf(config, file);
  if (Object.keys(selectorSets).length === 0) {
    throw file.error('selectors', 'must be given; to do without, crawl the URL with --format docsearch');
  }
  const [fallback = ''] = Object.hasOwn(selectorSets, 'default') ? ['default'] : Object.keys(selectorSets);
  const lost = new Set(
    startUrls.map(({ selectorsKey }) => selectorsKey).filter((key) => !Object.hasOwn(selectorSets, key)),
  );
  for (const key of lost)
    file.warn('selectors', `has no set ${quote(key)}, so ${quote(fallback)} is used in its place`);
  for (const [at, words] of config.stop_content.entries()) {
    if (/<[a-z/]/i.test(words)) file.warn(`stop_content[${at}]`, "is looked for in a page's text, not in its markup");
  }
  return {
    startUrls: startUrls.map((start) => (lost.has(start.selectorsKey) ? { ...start, selectorsKey: fallback } : start)),
    selectorSets,
    exclude,
    stopContent: config.stop_content.filter((words) => words.trim() !== ''),
    keepTags: config.keep_tags,
    onlyContentLevel: config.only_content_level,
    scrapeStartUrls: config.scrape_start_urls ?? config.scrap_start_urls ?? true,
  };
}

function fromEnvironment(env: Environment, { meili }: Overrides): Overrides {
  const { DOCS_SCRAPER_BASICAUTH_USERNAME: user, DOCS_SCRAPER_BASICAUTH_PASSWORD: password } = env;
  const { CF_ACCESS_CLIENT_ID: id, CF_ACCESS_CLIENT_SECRET: secret } = env;
  return {
    meiliUrl: meili === false ? undefined : env.MEILISEARCH_HOST_URL?.trim() || undefined,
    basicAuth: user || password ? `${user ?? ''}:${password ?? ''}` : undefined,
    headers: id && secret ? { 'cf-access-client-id': id.trim(), 'cf-access-client-secret': secret.trim() } : {},
  };
}
