import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { DEFAULTS } from '../job/defaults.ts';
import { MeiliClient } from '../meili/client.ts';
import { MeiliError } from '../meili/error.ts';
import { type IndexOverview, MAX_COUNTED, type SearchQuery, type SearchResult } from '../model/search.ts';
import { EMBEDDED } from '../search/embedded-search.ts';
import { overviewOf } from '../search/overview.ts';
import { describeIndex, type Indexes, search } from '../search/search.ts';
import { NoCrawlError } from '../store/choose-sites.ts';
import { storedRuns } from '../store/run-graph.ts';
import { noStore } from './no-store.ts';

const MAX_HITS = 100;

/** An index that no crawl has made yet answers as an empty one, so the server may be started first. */
export function searchRoutes(indexes: Indexes): Hono {
  function missingIndex(error: unknown): string {
    if (error instanceof NoCrawlError) return EMBEDDED;
    const isMissing = error instanceof MeiliError && error.fault.code === 'index_not_found';
    if (isMissing && indexes.meili) return new MeiliClient(indexes.meili).name;
    throw error;
  }

  return new Hono()
    .use(noStore)
    .get('/', async (context) => {
      const query = searchQueryOf(context);
      const result = await search({ ...indexes, ...query }).catch(
        (error: unknown): SearchResult => ({ source: missingIndex(error), hits: [], total: 0, corrections: [] }),
      );
      return context.json({ ...result, page: query.page, limit: query.limit });
    })
    .get('/index', async (context) => {
      const overview = await describeIndex(indexes).catch((error) => overviewOf(missingIndex(error), true, () => []));
      const isCrawling = overview.isEmpty && storedRuns(indexes.dataDir).some(({ isRunning }) => isRunning);
      return context.json<IndexOverview>({ ...overview, ...(isCrawling && { isCrawling }) });
    });
}

export function searchQueryOf({ req }: Context): SearchQuery {
  const { q: text = '', site, lang, version, preferLang, ...numbers } = req.query();
  const limit = wholeNumber('limit', numbers.limit, MAX_HITS) ?? DEFAULTS.searchLimit;
  const page = wholeNumber('page', numbers.page, Math.ceil(MAX_COUNTED / limit)) ?? 1;
  return { text, site, lang, version, preferLang, limit, page };
}

function wholeNumber(name: string, value: string | undefined, most: number): number | undefined {
  if (!value) return undefined;
  if (/^[1-9]\d*$/.test(value) && Number(value) <= most) return Number(value);
  throw new HTTPException(400, { message: `"${name}" must be a whole number from 1 to ${most}.` });
}
