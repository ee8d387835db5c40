import { INTERACTIVE, MeiliClient } from '../meili/client.ts';
import { MeiliError } from '../meili/error.ts';
import type { MeiliDestination } from '../model/job.ts';
import { quoteForFilter } from '../model/meili-filter.ts';
import { FILTERS, type FilterName, type IndexOverview, type SearchQuery, type SearchResult } from '../model/search.ts';
import { type Asker, asText, type MeiliAnswer } from '../query/meili/asker.ts';
import { searchRecords } from '../query/meili/search.ts';
import { overviewOf } from './overview.ts';

/** So many pages are read and scored. */
const WINDOW = 30;

export async function searchMeili(destination: MeiliDestination, query: SearchQuery): Promise<SearchResult> {
  const meili = await connect(destination);
  return { source: meili.name, ...(await searchRecords(askerOf(meili), query, WINDOW)), corrections: [] };
}

export async function describeMeili(destination: MeiliDestination): Promise<IndexOverview> {
  const meili = await connect(destination);
  const [[all], ...values] = await Promise.all([
    askerOf(meili)([{ q: '', hitsPerPage: 0 }]),
    ...FILTERS.map((name) => valuesOf(meili, name)),
  ]);
  return overviewOf(meili.name, all?.totalHits === 0, (name) => values[FILTERS.indexOf(name)] ?? []);
}

/** A site that `--site` has named is known by the address of one of its pages. */
export async function meiliSiteAt(destination: MeiliDestination, origin: string): Promise<string | undefined> {
  const meili = await connect(destination);
  const sites = await valuesOf(meili, 'site');
  if (sites.includes(origin)) return origin;
  if (sites.length === 0) return undefined;
  const samples = await askerOf(meili)(
    sites.map((site) => ({
      q: '',
      hitsPerPage: 1,
      attributesToRetrieve: ['url'],
      filter: [`site = ${quoteForFilter(site)}`],
    })),
  );
  return sites.find((_, at) => asText(samples[at]?.hits[0]?.url).startsWith(`${origin}/`));
}

async function connect(destination: MeiliDestination): Promise<MeiliClient> {
  const meili = new MeiliClient(destination);
  if (destination.optional) await meili.greet();
  return meili;
}

function askerOf(meili: MeiliClient): Asker {
  return async (searches) => {
    const { results } = await meili.ask(
      'search',
      ({ uid }, server) => server.multiSearch({ queries: searches.map((search) => ({ ...search, indexUid: uid })) }),
      INTERACTIVE,
    );
    return results as MeiliAnswer[];
  };
}

/** Naming a field that is not filterable is an error, and a search-only key cannot ask which are. */
async function valuesOf(meili: MeiliClient, name: FilterName): Promise<string[]> {
  try {
    const { facetDistribution } = await meili.ask(
      'search',
      (index) => index.search('', { facets: [name], limit: 0 }),
      INTERACTIVE,
    );
    return Object.keys(facetDistribution?.[name] ?? {});
  } catch (error) {
    if (error instanceof MeiliError && error.fault.code === 'invalid_search_facets') return [];
    throw error;
  }
}
