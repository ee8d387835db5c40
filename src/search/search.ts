import { RenderCrawlError } from '../model/errors.ts';
import type { MeiliDestination } from '../model/job.ts';
import type { IndexOverview, SearchQuery, SearchResult } from '../model/search.ts';
import { describeEmbedded, embeddedSiteAt, searchEmbedded } from './embedded-search.ts';
import { describeMeili, meiliSiteAt, searchMeili } from './meili-search.ts';

/** Meilisearch answers if one is given. Otherwise, or when an optional one cannot, the embedded index does. */
export interface Indexes {
  dataDir: string;
  meili?: MeiliDestination;
}

export type SearchRequest = Indexes & Omit<SearchQuery, 'limit'> & { limit?: number };

const DEFAULT_LIMIT = 10;

export function search({ dataDir, meili, limit = DEFAULT_LIMIT, ...rest }: SearchRequest): Promise<SearchResult> {
  const query = { ...rest, limit };
  return askEither(
    meili,
    (destination) => searchMeili(destination, query),
    () => searchEmbedded(dataDir, query),
  );
}

export function describeIndex({ dataDir, meili }: Indexes): Promise<IndexOverview> {
  return askEither(meili, describeMeili, () => describeEmbedded(dataDir));
}

/** The site whose pages are at that origin, if the index holds one. */
export function siteAt({ dataDir, meili }: Indexes, origin: string): Promise<string | undefined> {
  return askEither(
    meili,
    (destination) => meiliSiteAt(destination, origin),
    () => embeddedSiteAt(dataDir, origin),
  );
}

async function askEither<Answer>(
  meili: MeiliDestination | undefined,
  askMeili: (meili: MeiliDestination) => Promise<Answer>,
  askEmbedded: () => Answer,
): Promise<Answer> {
  if (meili) {
    try {
      return await askMeili(meili);
    } catch (error) {
      if (!(meili.optional && error instanceof RenderCrawlError)) throw error;
    }
  }
  return askEmbedded();
}
