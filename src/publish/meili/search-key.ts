import { MeiliClient } from '../../meili/client.ts';
import { MeiliError } from '../../meili/error.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import type { MeiliDestination } from '../../model/job.ts';
import { quoteForFilter } from '../../model/meili-filter.ts';
import { INDEXED_BY } from '../../store/flat-document.ts';
import { listRecords } from './listing.ts';

const MAX_KEYS = 1000;

/** By site, whether all its pages in the index were read by a crawl that was not signed in. */
export async function publicityBySite(
  destination: MeiliDestination,
  signal: AbortSignal,
): Promise<Map<string, boolean>> {
  const meili = new MeiliClient(destination, signal);
  await meili.ask('indexes.get', (index) => index.getRawInfo());
  const sites = new Map<string, boolean>();
  type Fields = { indexedBy?: string; site: string; isPublic?: boolean };
  for await (const { indexedBy, site, isPublic } of listRecords<Fields>(meili, ['indexedBy', 'site', 'isPublic'])) {
    if (indexedBy === INDEXED_BY) sites.set(site, (sites.get(site) ?? true) && isPublic === true);
  }
  return sites;
}

/**
 * A key for a browser, which can do nothing but search one site. An API key cannot be narrowed to less than an index,
 * so this is a tenant token, signed by a search-only key that stays on the server.
 */
export async function makeSearchKey(
  destination: MeiliDestination,
  site: string,
  publicOnly: boolean,
  signal: AbortSignal,
): Promise<string> {
  const meili = new MeiliClient(destination, signal);
  const { index } = destination;
  const name = `render-crawl search box for ${index}`;
  const { results } = await meili
    .ask('keys.get', (_, server) => server.getKeys({ limit: MAX_KEYS }))
    .catch(explainOpenServer);
  const { key: apiKey, uid: apiKeyUid } =
    results.find((key) => key.name === name && key.actions.join() === 'search') ??
    (await meili.ask('keys.create', (_, server) =>
      server.createKey({ name, actions: ['search'], indexes: [index], expiresAt: null }),
    ));

  const filter = [`site = ${quoteForFilter(site)}`, ...(publicOnly ? ['isPublic = true'] : [])];
  const { generateTenantToken } = await import('meilisearch/token');
  return generateTenantToken({ apiKey, apiKeyUid, searchRules: { [index]: { filter } } });
}

function explainOpenServer(error: unknown): never {
  if (!(error instanceof MeiliError && error.fault.code === 'missing_master_key')) throw error;
  throw new RenderCrawlError(
    'index',
    'This Meilisearch has no master key, so every visitor could change the index. Start it with --master-key.',
  );
}
