import { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex } from '../../meili/error.ts';
import type { ComposedDocument } from '../../model/document.ts';
import { type Guards, guardedMeili, type Job, type MeiliDestination, type Publishing } from '../../model/job.ts';
import type { HintSource } from '../../model/search-hints.ts';
import type { Plan } from '../plan/plan.ts';
import type { Target } from '../target.ts';
import { acceptedSettings, checkAccess, type Intent } from './access.ts';
import { type Annotations, annotationsOf, hasAnnotations } from './annotations.ts';
import { extraRecordOf, FROM_CONFIG } from './docsearch/extra-records.ts';
import type { SectionRecord } from './docsearch/records.ts';
import { layoutOf } from './layout.ts';
import { type Listing, listIndex, listRecords, storedFormat } from './listing.ts';
import { MeiliWriter } from './writer.ts';

/** About 350 kB, which passes a proxy's usual limit. */
const IDS_PER_DELETION = 5000;

interface Extras {
  wanted: SectionRecord[];
  held: Listing['extras'];
}

/** Rejects with a `RenderCrawlError` unless the server answers and the key may do all that publishing needs. */
export async function connectMeili(
  named: MeiliDestination,
  options: Intent &
    Guards &
    Pick<Job, 'proxy'> &
    Pick<Publishing, 'customSettings' | 'extraRecords' | 'synonyms'> & { signal: AbortSignal },
  warn: (message: string) => void,
): Promise<Target> {
  const destination = guardedMeili(named, options);
  const meili = new MeiliClient(destination, options.signal);
  const primaryKey = await checkAccess(meili, options, warn);
  const customSettings = options.customSettings && (await acceptedSettings(meili, options.customSettings, warn));
  let { format } = options;
  let layout = layoutOf({ format, customSettings }, primaryKey);
  let listing: Listing = { pages: [], extras: new Map(), records: new Map() };
  let wantedExtras: SectionRecord[] = [];

  return {
    name: meili.name,
    async list(sites, namePage) {
      format ??= await storedFormat(meili, sites);
      layout = layoutOf({ format, customSettings }, primaryKey);
      listing = await listIndex(meili, layout, sites, namePage);
      // A run that names no format has no config either, and leaves the records of one alone.
      if (options.format === undefined) listing.extras.clear();
      const extraRecords = format === 'docsearch' ? (options.extraRecords ?? []) : [];
      wantedExtras = extraRecords.map((record) => extraRecordOf(record, sites[0] ?? ''));
      // docs-scraper has written the config's extra records too, and their addresses need not be pages.
      const extraIds = new Set(wantedExtras.map(({ id }) => id));
      return listing.pages.filter(({ recordIds }) => !recordIds.every((id) => extraIds.has(id)));
    },
    async apply(plan, documentOf, signal, extras = {}) {
      if (options.dryRun) return;
      const client = new MeiliClient(destination, signal);
      const writer = new MeiliWriter(client, layout, {
        synonyms: options.synonyms,
        held: new Set(listing.pages.flatMap(({ recordIds }) => recordIds)),
      });
      // The search boxes that read section records do their own ranking.
      const hints = layout.format === 'pages' ? extras.hints : undefined;
      if (customSettings || options.synonyms?.length) await writer.addMissingSettings();
      const stale = await write(writer, plan, documentOf, hints, { wanted: wantedExtras, held: listing.extras });
      await writer.update(updatesOf(plan, listing, hints));
      await deleteRecords(client, stale);
      if (customSettings?.distinctAttribute === undefined) await leaveDistinctUrl(client);
    },
  };
}

/** Returns the ids of the records that can go now. */
async function write(
  writer: MeiliWriter,
  plan: Plan,
  documentOf: (id: string) => ComposedDocument,
  hints: HintSource | undefined,
  extras: Extras,
): Promise<string[]> {
  // What is not written again belongs to a removed page, or to the lost end of one that shrank.
  const stale = new Set([
    ...[...plan.remove, ...plan.replace].flatMap(({ recordIds }) => recordIds),
    ...extras.held.keys(),
  ]);
  for (const id of plan.write) {
    for (const recordId of await writer.add(documentOf(id), plan.states.get(id), hints?.byId.get(id)))
      stale.delete(recordId);
  }
  await writer.addRecords(extras.wanted.filter(({ id, hash }) => extras.held.get(id) !== hash));
  for (const { id } of extras.wanted) stale.delete(id);
  await writer.finish();
  return [...stale];
}

/** The new states and annotations of the documents that stay as they are. */
function updatesOf(plan: Plan, { pages, records }: Listing, hints: HintSource | undefined): Partial<Annotations>[] {
  const replaced = new Set([...plan.write, ...plan.remove.map(({ id }) => id)]);
  return pages.flatMap(({ id, state }) => {
    const crawlState = plan.states.get(id);
    const isPublic = (crawlState ?? state).isPublic === true;
    return (replaced.has(id) ? [] : (records.get(id) ?? [])).flatMap((held, part) => {
      const found = hints?.isPartial && held.hints ? undefined : hints?.byId.get(id);
      const annotations = held.url === undefined ? undefined : annotationsOf(held.url, isPublic, found);
      const changes = {
        ...(annotations && !hasAnnotations(held, annotations) && annotations),
        ...(part === 0 && crawlState && { crawlState }),
      };
      return Object.keys(changes).length > 0 ? { ...held.identity, ...changes } : [];
    });
  });
}

/** An index of format 1 is distinct by `url`. It can change only when every site in it has been crawled again. */
async function leaveDistinctUrl(meili: MeiliClient): Promise<void> {
  const settings = await meili.ask('settings.get', (index) => index.getSettings()).catch(ignoreMissingIndex);
  if (settings?.distinctAttribute !== 'url') return;
  type Fields = { distinctKey?: string; indexedBy?: string };
  for await (const { distinctKey, indexedBy } of listRecords<Fields>(meili, ['distinctKey', 'indexedBy'])) {
    if (distinctKey === undefined && indexedBy !== FROM_CONFIG) return;
  }
  await meili.perform('settings.update', (index) => index.updateSettings({ distinctAttribute: 'distinctKey' }));
}

export async function deleteRecords(meili: MeiliClient, ids: string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += IDS_PER_DELETION) {
    const batch = ids.slice(start, start + IDS_PER_DELETION);
    await meili.perform('documents.delete', (index) => index.deleteDocuments(batch));
  }
}
