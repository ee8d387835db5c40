import { INDEXED_BY } from '../store/flat-document.ts';
import { type MeiliClient, quoteForFilter } from '../store/meili-client.ts';
import { ignoreMissingIndex } from '../store/meili-error.ts';
import { type MeiliRecord, pageIdOf } from './meili-records.ts';
import type { HeldPage } from './plan.ts';

const FIELDS = ['id', 'site', 'url', 'hash', 'textHash', 'textLength', 'indexedBy', 'part', 'parts'] as const;
type Listed = Pick<MeiliRecord, (typeof FIELDS)[number]>;

const RECORDS_PER_REQUEST = 5000;
/** A filter on a much longer value matches nothing, not even that value. */
const FILTER_VALUE_BYTES = 200;

export async function listHeldPages(meili: MeiliClient, sites: string[]): Promise<HeldPage[]> {
  const recordsByPage = new Map<string, [Listed, ...Listed[]]>();
  for await (const record of listRecords(meili, sites)) {
    if (record.indexedBy !== INDEXED_BY || !sites.includes(record.site)) continue;
    const id = pageIdOf(record);
    const records = recordsByPage.get(id);
    if (records) records.push(record);
    else recordsByPage.set(id, [record]);
  }
  return Array.from(recordsByPage, ([id, records]) => heldPage(id, records));
}

/** At least the records of those sites. The filter only saves traffic: it ignores case, and may not be allowed yet. */
async function* listRecords(meili: MeiliClient, sites: string[]): AsyncGenerator<Listed> {
  const settings = await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (!settings) return;
  const canFilter =
    settings.filterableAttributes?.includes('site') &&
    sites.every((site) => Buffer.byteLength(site) <= FILTER_VALUE_BYTES);
  const filter = canFilter ? `site IN [${sites.map(quoteForFilter).join(', ')}]` : undefined;

  for (let offset = 0; ; offset += RECORDS_PER_REQUEST) {
    const { results, total } = await meili.ask('documents.get', (index) =>
      index.getDocuments<Listed>({ fields: [...FIELDS], filter, offset, limit: RECORDS_PER_REQUEST }),
    );
    yield* results;
    if (offset + RECORDS_PER_REQUEST >= total) return;
  }
}

/** A page that a broken run left half written gets a hash that no reading has, so the next plan writes it again. */
function heldPage(id: string, records: [Listed, ...Listed[]]): HeldPage {
  const { site, url, hash, textHash, textLength, parts } = records.find(({ part }) => part === 0) ?? records[0];
  const isWhole = records.length === parts && records.every((record) => record.hash === hash);
  return {
    id,
    site,
    url,
    hash: isWhole ? hash : '',
    textHash,
    textLength,
    recordIds: records.map((record) => record.id),
  };
}
