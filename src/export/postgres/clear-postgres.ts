import type { Clearable } from '../../model/clearable.ts';
import { createMissingTables, ownTables } from './tables.ts';
import { inTransaction } from './transaction.ts';

/** The tables stay, since views and grants may hang on them. */
export function surveyPostgres(url: string, isChosen: (site: string) => boolean): Promise<Clearable> {
  return inTransaction({ url, rehearsal: true }, async (transaction) => {
    const { name, query } = transaction;
    if ((await ownTables(transaction)).length === 0) return { name, sites: [], clear: async () => {} };
    await createMissingTables(transaction);
    const held = await query<Clearable['sites'][number]>(
      'SELECT site, count(url_id)::integer AS pages FROM urls LEFT JOIN crawled_pages ON url_id = id GROUP BY site',
    );
    const sites = held.filter(({ site }) => isChosen(site));
    return { name, sites, clear: () => deleteSites(url, sites) };
  });
}

function deleteSites(url: string, sites: Clearable['sites']): Promise<void> {
  return inTransaction({ url }, async (transaction) => {
    await createMissingTables(transaction);
    for (const table of ['urls', 'domain_stats']) {
      await transaction.query(`DELETE FROM ${table} WHERE site = ANY($1)`, [sites.map(({ site }) => site)]);
    }
  });
}
