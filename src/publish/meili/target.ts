import { MeiliClient } from '../../meili/client.ts';
import type { ComposedDocument } from '../../model/document.ts';
import { type Guards, guardedMeili, type Job, type MeiliDestination, type Publishing } from '../../model/job.ts';
import type { Plan } from '../plan/plan.ts';
import type { Target } from '../target.ts';
import { checkAccess, type Intent } from './access.ts';
import { extraRecordOf } from './docsearch/extra-records.ts';
import type { SectionRecord } from './docsearch/records.ts';
import { layoutOf } from './layout.ts';
import { type Listing, listIndex, storedFormat } from './listing.ts';
import { MeiliWriter } from './writer.ts';

/** About 350 kB, which passes a proxy's usual limit. */
const IDS_PER_DELETION = 5000;
const STATES_PER_UPDATE = 500;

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
    Pick<Publishing, 'customSettings' | 'extraRecords'> & { signal: AbortSignal },
): Promise<Target> {
  const destination = guardedMeili(named, options);
  const meili = new MeiliClient(destination, options.signal);
  const primaryKey = await checkAccess(meili, options);
  let { format } = options;
  let layout = layoutOf(options, primaryKey);
  let listing: Listing = { pages: [], extras: new Map(), firstRecords: new Map() };
  let wantedExtras: SectionRecord[] = [];

  return {
    name: meili.name,
    format: () => format,
    async list(sites, namePage) {
      format ??= await storedFormat(meili, sites);
      layout = layoutOf({ ...options, format }, primaryKey);
      listing = await listIndex(meili, layout, sites, namePage);
      // A run that names no format has no config either, and leaves the records of one alone.
      if (options.format === undefined) listing.extras.clear();
      const extraRecords = format === 'docsearch' ? (options.extraRecords ?? []) : [];
      wantedExtras = extraRecords.map((record) => extraRecordOf(record, sites[0] ?? ''));
      // docs-scraper has written the config's extra records too, and their addresses need not be pages.
      const extraIds = new Set(wantedExtras.map(({ id }) => id));
      return listing.pages.filter(({ recordIds }) => !recordIds.every((id) => extraIds.has(id)));
    },
    async apply(plan, documentOf, signal) {
      if (options.dryRun) return;
      const client = new MeiliClient(destination, signal);
      const writer = new MeiliWriter(client, layout);
      if (options.customSettings) await writer.addMissingSettings();
      const stale = await write(writer, plan, documentOf, { wanted: wantedExtras, held: listing.extras });
      await updateStates(client, plan, listing);
      await deleteRecords(client, stale);
    },
  };
}

/** Returns the ids of the records that can go now. */
async function write(
  writer: MeiliWriter,
  plan: Plan,
  documentOf: (id: string) => ComposedDocument,
  extras: Extras,
): Promise<string[]> {
  // What is not written again belongs to a removed page, or to the lost end of one that shrank.
  const stale = new Set([
    ...[...plan.remove, ...plan.replace].flatMap(({ recordIds }) => recordIds),
    ...extras.held.keys(),
  ]);
  for (const id of plan.write) {
    for (const recordId of await writer.add(documentOf(id), plan.states.get(id))) stale.delete(recordId);
  }
  await writer.addRecords(extras.wanted.filter(({ id, hash }) => extras.held.get(id) !== hash));
  for (const { id } of extras.wanted) stale.delete(id);
  await writer.finish();
  return [...stale];
}

/** Stores the new states of the documents that stay as they are. */
async function updateStates(meili: MeiliClient, { states, write }: Plan, { firstRecords }: Listing): Promise<void> {
  const written = new Set(write);
  const updates = [...states].flatMap(([id, crawlState]) => {
    const record = firstRecords.get(id);
    return record && !written.has(id) ? { ...record, crawlState } : [];
  });
  const tasks = [];
  for (let start = 0; start < updates.length; start += STATES_PER_UPDATE) {
    const batch = updates.slice(start, start + STATES_PER_UPDATE);
    tasks.push(await meili.ask('documents.add', (index) => index.updateDocuments(batch)));
  }
  for (const task of tasks) await meili.confirm('documents.add', task);
}

export async function deleteRecords(meili: MeiliClient, ids: string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += IDS_PER_DELETION) {
    const batch = ids.slice(start, start + IDS_PER_DELETION);
    await meili.confirm(
      'documents.delete',
      await meili.ask('documents.delete', (index) => index.deleteDocuments(batch)),
    );
  }
}
