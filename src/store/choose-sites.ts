import { RenderCrawlError } from '../model/errors.ts';
import { publishedSites } from './published-graph.ts';

export class NoCrawlError extends RenderCrawlError {
  constructor(dataDir: string) {
    super('usage', `No crawl is stored in ${dataDir}. Run "render-crawl <url>" first, or give --data-dir.`);
  }
}

/** The stored site that `--site` names, or else all of them. Throws if that is none. */
export function chooseSites(dataDir: string, wanted: string | undefined): string[] {
  const sites = publishedSites(dataDir).map(({ site }) => site);
  if (sites.length === 0) throw new NoCrawlError(dataDir);
  if (wanted === undefined) return sites.sort();
  // An origin is often pasted with its slash.
  const site = [wanted, wanted.replace(/\/$/, '')].find((name) => sites.includes(name));
  if (site !== undefined) return [site];
  throw new RenderCrawlError('usage', `--site must be one of the sites in ${dataDir}: ${sites.sort().join(', ')}.`);
}
