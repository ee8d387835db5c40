import { type MeiliClient, quoteForFilter } from '../meili/client.ts';
import { ignoreMissingIndex } from '../meili/error.ts';
import { INDEXED_BY } from '../store/flat-document.ts';
import { FROM_CONFIG } from './docsearch/extra-records.ts';
import { INHERITED_FIELDS, inheritedPages, isInherited, type ScraperRecord } from './docsearch/inherited-pages.ts';
import type { Layout } from './meili-layout.ts';
import { type MeiliRecord, pageIdOf } from './meili-records.ts';
import type { HeldPage } from './plan.ts';
import type { PageNamer } from './target.ts';

const FIELDS = ['id', 'site', 'url', 'hash', 'textHash', 'textLength', 'indexedBy', 'part', 'parts'] as const;
const SECTION_FIELDS = ['url_without_anchor', 'position'];
type Listed = Pick<MeiliRecord, Exclude<(typeof FIELDS)[number], 'indexedBy'>> & {
  indexedBy?: string;
  url_without_anchor?: string;
  position?: unknown;
};

const RECORDS_PER_REQUEST = 5000;
/** A filter on a much longer value matches nothing, not even that value. */
const FILTER_VALUE_BYTES = 200;

export interface Listing {
  pages: HeldPage[];
  /** The hashes of the records that a config's `extra_records` put there, by id. */
  extras: Map<string, string>;
}

/** What the index holds of those sites. With `namePage`, what docs-scraper has left of them counts too. */
export async function listIndex(
  meili: MeiliClient,
  layout: Layout,
  sites: string[],
  namePage?: PageNamer,
): Promise<Listing> {
  const mayInherit = namePage !== undefined && layout.primaryKey === 'objectID';
  const recordsByPage = new Map<string, [Listed, ...Listed[]]>();
  const extras = new Map<string, string>();
  let hasOthers = false;
  for await (const record of listRecords<Listed>(
    meili,
    [...FIELDS, ...SECTION_FIELDS],
    mayInherit ? undefined : sites,
  )) {
    hasOthers ||= record.indexedBy === undefined;
    if (!sites.includes(record.site)) continue;
    if (record.indexedBy === FROM_CONFIG) extras.set(record.id, record.hash);
    if (record.indexedBy !== INDEXED_BY) continue;
    const id = pageIdOf(record);
    const records = recordsByPage.get(id);
    if (records) records.push(record);
    else recordsByPage.set(id, [record]);
  }

  const pages = new Map(Array.from(recordsByPage, ([id, records]) => [id, heldPage(id, records, layout)]));
  for (const page of mayInherit && hasOthers ? inheritedPages(await listInherited(meili), namePage) : []) {
    pages.set(page.id, { ...page, recordIds: [...page.recordIds, ...(pages.get(page.id)?.recordIds ?? [])] });
  }
  return { pages: [...pages.values()], extras };
}

export async function holdsOwnRecords(meili: MeiliClient): Promise<boolean> {
  for await (const { indexedBy } of listRecords<Pick<Listed, 'indexedBy'>>(meili, ['indexedBy'])) {
    if (indexedBy === INDEXED_BY) return true;
  }
  return false;
}

async function listInherited(meili: MeiliClient): Promise<ScraperRecord[]> {
  const records: ScraperRecord[] = [];
  for await (const record of listRecords(meili, INHERITED_FIELDS)) if (isInherited(record)) records.push(record);
  return records;
}

/** At least the records of those sites. The filter only saves traffic: it ignores case, and may not be allowed yet. */
export async function* listRecords<Fields extends object>(
  meili: MeiliClient,
  fields: string[],
  sites?: string[],
): AsyncGenerator<Fields> {
  const settings = await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (!settings) return;
  const canFilter =
    settings.filterableAttributes?.includes('site') &&
    sites?.every((site) => Buffer.byteLength(site) <= FILTER_VALUE_BYTES);
  const filter = sites && canFilter ? `site IN [${sites.map(quoteForFilter).join(', ')}]` : undefined;

  for (let offset = 0; ; offset += RECORDS_PER_REQUEST) {
    const { results, total } = await meili.ask('documents.get', (index) =>
      index.getDocuments({ fields, filter, offset, limit: RECORDS_PER_REQUEST }),
    );
    yield* results as Fields[];
    if (offset + RECORDS_PER_REQUEST >= total) return;
  }
}

/**
 * A page in the other format, or one that a broken run left half written, gets a hash that no reading has, so the next
 * plan writes it again.
 */
function heldPage(id: string, records: [Listed, ...Listed[]], { format }: Layout): HeldPage {
  const first = records.find(({ part }) => part === 0) ?? records[0];
  const { site, hash, textHash, textLength, parts } = first;
  const isWhole =
    records.length === parts && records.every((record) => record.hash === hash && formatOf(record) === format);
  return {
    id,
    site,
    url: (formatOf(first) === 'docsearch' && first.url_without_anchor) || first.url,
    hash: isWhole ? hash : '',
    textHash,
    textLength,
    recordIds: records.map((record) => record.id),
  };
}

/** A page's facet may have any name, but is never a number. */
function formatOf({ position }: Listed): Layout['format'] {
  return typeof position === 'number' ? 'docsearch' : 'pages';
}
