import { MeiliClient } from '../../meili/client.ts';
import { ignoreMissingIndex } from '../../meili/error.ts';
import type { Clearable } from '../../model/clearable.ts';
import type { MeiliDestination } from '../../model/job.ts';
import { INDEXED_BY } from '../../store/flat-document.ts';
import { FROM_CONFIG } from './docsearch/extra-records.ts';
import { listRecords } from './listing.ts';
import { deleteRecords } from './target.ts';

/** Only records with our mark go. The index and its settings stay. */
export async function surveyMeili(
  destination: MeiliDestination,
  isChosen: (site: string) => boolean,
): Promise<Clearable> {
  const meili = new MeiliClient(destination);
  await meili.greet();
  const info = await meili.ask('indexes.get', (index) => index.getRawInfo()).catch(ignoreMissingIndex);
  const key = info?.primaryKey ?? 'id';

  const ids: string[] = [];
  const pagesBySite = new Map<string, number>();
  for await (const record of listRecords<Record<string, unknown>>(meili, [key, 'site', 'indexedBy', 'part'])) {
    const { site, indexedBy, part } = record;
    if ((indexedBy !== INDEXED_BY && indexedBy !== FROM_CONFIG) || typeof site !== 'string' || !isChosen(site))
      continue;
    ids.push(String(record[key]));
    pagesBySite.set(site, (pagesBySite.get(site) ?? 0) + Number(indexedBy === INDEXED_BY && part === 0));
  }
  const sites = Array.from(pagesBySite, ([site, pages]) => ({ site, pages }));
  return { name: meili.name, sites, clear: () => deleteRecords(meili, ids) };
}
