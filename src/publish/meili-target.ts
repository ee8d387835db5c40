import type { PageDocument } from '../model/document.ts';
import type { MeiliDestination } from '../model/job.ts';
import { MeiliClient } from '../store/meili-client.ts';
import { checkAccess } from './meili-access.ts';
import { listHeldPages } from './meili-listing.ts';
import { MeiliWriter } from './meili-writer.ts';
import type { Plan } from './plan.ts';
import type { Target } from './target.ts';

/** About 350 kB, which passes a proxy's usual limit. */
const IDS_PER_DELETION = 5000;

/** Rejects with a `RenderCrawlError` unless the server answers and the key may do all that publishing needs. */
export async function connectMeili(
  destination: MeiliDestination,
  options: { dryRun: boolean; signal: AbortSignal },
): Promise<Target> {
  const meili = new MeiliClient(destination, options.signal);
  await checkAccess(meili, options);
  return {
    name: meili.name,
    list: (sites) => listHeldPages(meili, sites),
    async apply(plan, documentOf, signal) {
      if (!options.dryRun) await applyPlan(new MeiliClient(destination, signal), plan, documentOf);
    },
  };
}

async function applyPlan(meili: MeiliClient, plan: Plan, documentOf: (id: string) => PageDocument): Promise<void> {
  // What is not written again belongs to a removed page, or to the lost end of one that shrank.
  const stale = new Set([...plan.remove, ...plan.replace].flatMap(({ recordIds }) => recordIds));
  const writer = new MeiliWriter(meili);
  for (const id of plan.write) {
    for (const recordId of await writer.add(documentOf(id))) stale.delete(recordId);
  }
  await writer.finish();
  await deleteRecords(meili, [...stale]);
}

async function deleteRecords(meili: MeiliClient, ids: string[]): Promise<void> {
  for (let start = 0; start < ids.length; start += IDS_PER_DELETION) {
    const batch = ids.slice(start, start + IDS_PER_DELETION);
    await meili.confirm(
      'documents.delete',
      await meili.ask('documents.delete', (index) => index.deleteDocuments(batch)),
    );
  }
}
