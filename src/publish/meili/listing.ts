import type { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex } from '../../meili/error.ts';
import { isCrawlState } from '../../model/crawl-state.ts';
import { quoteForFilter } from '../../model/meili-filter.ts';
import { INDEXED_BY } from '../../store/flat-document.ts';
import { titleHash } from '../plan/comparison.ts';
import type { IndexedPage } from '../plan/plan.ts';
import { extendSketch } from '../plan/sketch.ts';
import type { PageNamer } from '../target.ts';
import { ANNOTATION_FIELDS, type ListedAnnotations } from './annotations.ts';
import { FROM_CONFIG } from './docsearch/extra-records.ts';
import { INHERITED_FIELDS, inheritedPages, isInherited, type ScraperRecord } from './docsearch/inherited-pages.ts';
import type { Layout } from './layout.ts';
import { type MeiliRecord, pageIdOf } from './records.ts';
import { canFilterOn } from './settings.ts';

const FIELDS = ['id', 'site', 'url', 'hash', 'textHash', 'textLength', 'indexedBy', 'part', 'parts'];
const SECTION_FIELDS = ['url_without_anchor', 'position'];
type Listed = Pick<MeiliRecord, 'id' | 'site' | 'url' | 'textHash' | 'part' | 'parts'> &
  ListedAnnotations & {
    /** A record that an update of its state has made anew lacks these two. */
    hash?: string;
    textLength?: number;
    indexedBy?: string;
    url_without_anchor?: string;
    position?: unknown;
    crawlState?: unknown;
  };

const RECORDS_PER_REQUEST = 5000;
const TEXTS_PER_REQUEST = 500;
/** A filter on a much longer value matches nothing, not even that value. */
const FILTER_VALUE_BYTES = 200;

export interface Listing {
  pages: IndexedPage[];
  /** The hashes of the records that a config's `extra_records` put there, by id. */
  extras: Map<string, string>;
  /** By page, in the order of their parts. */
  records: Map<string, HeldRecord[]>;
}

export interface HeldRecord extends ListedAnnotations {
  /** Absent from a record of docs-scraper's, which gets no annotations. */
  url?: string;
  /**
   * What an update of it has to send along. An update of a record that another run has just deleted makes a new one,
   * which a later run must know as ours.
   */
  identity: object;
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
    [...FIELDS, ...SECTION_FIELDS, ...ANNOTATION_FIELDS, 'crawlState'],
    mayInherit ? undefined : sites,
  )) {
    hasOthers ||= record.indexedBy === undefined;
    if (!sites.includes(record.site)) continue;
    if (record.indexedBy === FROM_CONFIG) extras.set(record.id, record.hash ?? '');
    if (record.indexedBy !== INDEXED_BY) continue;
    const id = pageIdOf(record);
    const records = recordsByPage.get(id);
    if (records) records.push(record);
    else recordsByPage.set(id, [record]);
  }

  const pages = new Map<string, IndexedPage>();
  const stateless = new Map<string, IndexedPage>();
  const held = new Map<string, HeldRecord[]>();
  for (const [id, records] of recordsByPage) {
    const [{ crawlState }] = records.sort((a, b) => a.part - b.part);
    const page = indexedPage(id, records, layout);
    pages.set(id, page);
    if (!isCrawlState(crawlState)) stateless.set(id, page);
    held.set(
      id,
      records.map((record) => heldRecord(record, layout)),
    );
  }
  await addStatesFromText(meili, stateless, sites);

  for (const page of mayInherit && hasOthers ? inheritedPages(await listInherited(meili), namePage) : []) {
    pages.set(page.id, { ...page, recordIds: [...page.recordIds, ...(pages.get(page.id)?.recordIds ?? [])] });
    held.set(page.id, [{ identity: { objectID: page.recordIds[0] } }]);
  }
  return { pages: [...pages.values()], extras, records: held };
}

function heldRecord(record: Listed, { primaryKey }: Layout): HeldRecord {
  const { id, site, url, indexedBy, part, parts, distinctKey, isPublic, hints } = record;
  return { url, distinctKey, isPublic, hints, identity: { id, [primaryKey]: id, site, url, indexedBy, part, parts } };
}

/** The format of our records of those sites, or else of our others, if there are any. */
export async function storedFormat(meili: MeiliClient, sites: string[]): Promise<Layout['format'] | undefined> {
  for (const only of [sites, undefined]) {
    for await (const record of listRecords<Listed>(meili, ['indexedBy', 'site', 'position'], only, TEXTS_PER_REQUEST)) {
      if (record.indexedBy === INDEXED_BY && (only?.includes(record.site) ?? true)) return formatOf(record);
    }
  }
  return undefined;
}

/** Records of format 1 carry no state, so their pages get a sketch and a title hash from the stored text. */
async function addStatesFromText(meili: MeiliClient, pages: Map<string, IndexedPage>, sites: string[]): Promise<void> {
  if (pages.size === 0) return;
  type Text = Listed & { title?: unknown; content?: unknown };
  const fields = ['id', 'indexedBy', 'part', 'position', 'title', 'content'];
  for await (const record of listRecords<Text>(meili, fields, sites, TEXTS_PER_REQUEST)) {
    const state = record.indexedBy === INDEXED_BY ? pages.get(pageIdOf(record))?.state : undefined;
    if (state && typeof record.content === 'string') state.sketch = extendSketch(state.sketch, record.content);
    if (state && formatOf(record) === 'pages') state.title = titleHash(String(record.title));
  }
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
  limit: number = RECORDS_PER_REQUEST,
): AsyncGenerator<Fields> {
  const settings = await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (!settings) return;
  const canFilter =
    canFilterOn(settings, 'site') && sites?.every((site) => Buffer.byteLength(site) <= FILTER_VALUE_BYTES);
  const filter = sites && canFilter ? `site IN [${sites.map(quoteForFilter).join(', ')}]` : undefined;

  for (let offset = 0; ; offset += limit) {
    const { results, total } = await meili.ask('documents.get', (index) =>
      index.getDocuments({ fields, filter, offset, limit }),
    );
    yield* results as Fields[];
    if (offset + limit >= total) return;
  }
}

/**
 * A page in the other format, or one that a broken run left half written, gets a hash that no reading has, so the next
 * plan writes it again.
 */
function indexedPage(id: string, records: [Listed, ...Listed[]], { format }: Layout): IndexedPage {
  const [first] = records;
  const { site, hash = '', textHash, textLength = 0, parts } = first;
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
    state: isCrawlState(first.crawlState) ? first.crawlState : { sketch: '' },
  };
}

/** Only a section record has a number for `position`. A page record may have a facet of that name, which is text. */
function formatOf({ position }: Listed): Layout['format'] {
  return typeof position === 'number' ? 'docsearch' : 'pages';
}
