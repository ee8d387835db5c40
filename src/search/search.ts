import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination } from '../model/job.ts';
import type { SearchQuery, SearchResult } from '../model/search.ts';
import { searchEmbedded } from './embedded-search.ts';
import { searchMeili } from './meili-search.ts';

export interface SearchOptions {
  text: string;
  site?: string;
  limit?: number;
  dataDir: string;
  meili?: MeiliDestination;
}

const DEFAULT_LIMIT = 10;

/** Asks Meilisearch if one is given, and otherwise, or when an optional one cannot answer, the embedded index. */
export async function search({
  text,
  site,
  limit = DEFAULT_LIMIT,
  dataDir,
  meili,
}: SearchOptions): Promise<SearchResult> {
  const query: SearchQuery = { text, site, limit };
  if (meili) {
    try {
      return await searchMeili(meili, query);
    } catch (error) {
      if (!(meili.optional && error instanceof RenderCrawlError)) throw error;
    }
  }
  return searchEmbedded(dataDir, query);
}
