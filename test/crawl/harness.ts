import { type CrawlEvent, type CrawlOptions, type CrawlResult, crawl, type RunControls } from '../../src/index.ts';
import { embeddedTarget } from '../../src/publish/embedded/target.ts';
import { openPublishedStore } from '../../src/store/published-store.ts';
import { page, type Routes, type Site, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

export type Options = Partial<CrawlOptions> & RunControls;

export interface Crawled extends CrawlResult {
  notices: string[];
  /** What the embedded index holds afterwards: the hash of each page, by path. */
  held: Record<string, string>;
  heldPaths: string[];
}

export interface Subject {
  site: Site;
  dataDir: string;
  /** Without a browser or retries, unless the options ask for them. */
  crawl: (options?: Options) => Promise<Crawled>;
}

/** A site, and a data directory that its crawls share. */
export async function subject(routes: Routes, always: Options = {}): Promise<Subject> {
  const [site, dataDir] = [await serve(routes), tempDir()];
  return { site, dataDir, crawl: (options) => crawlInto({ seeds: [site.origin], dataDir, ...always, ...options }) };
}

async function crawlInto(options: Options & { seeds: CrawlOptions['seeds']; dataDir: string }): Promise<Crawled> {
  const notices: string[] = [];
  const onEvent = (event: CrawlEvent): void => {
    if (event.type === 'notice') notices.push(event.message);
    options.onEvent?.(event);
  };
  const result = await crawl({ render: 'never', maxRetries: 0, ...options, onEvent });
  const held = await heldIn(options.dataDir, result.sites);
  return { ...result, notices, held, heldPaths: Object.keys(held).sort() };
}

export async function heldIn(dataDir: string, sites: string[]): Promise<Record<string, string>> {
  const store = openPublishedStore(dataDir);
  try {
    return Object.fromEntries((await embeddedTarget(store).list(sites)).map(({ url, hash }) => [pathOf(url), hash]));
  } finally {
    store.close();
  }
}

export function pathOf(url: string): string {
  return url.slice(new URL(url).origin.length);
}

/** `/p1` to `/pN`. */
export function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `/p${index + 1}`);
}

/** A home page that links to `/p1` to `/pN`. */
export function star(count: number): Routes {
  const links = numbered(count);
  return { '/': page('Home', { links }), ...Object.fromEntries(links.map((path) => [path, page(`Page ${path}`)])) };
}

/** The requests for numbered pages, in order. */
export function pageRequests(site: Site): string[] {
  return site.requests.map(({ path }) => path).filter((path) => /^\/p\d+$/.test(path));
}

export function rulesByPath(notes: CrawlResult['failures']): Record<string, string> {
  return Object.fromEntries(notes.map(({ url, rule }) => [pathOf(url), rule]));
}
