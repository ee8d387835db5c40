import type { ExportedPage, PageSet } from '../../model/article.ts';
import type { FieldValues } from '../../model/pipeline.ts';
import type { Changed } from '../../model/result.ts';
import { sha256 } from '../../runtime/sha256.ts';
import { openPublishedStore } from '../../store/published-store.ts';
import { storedRuns } from '../../store/run-graph.ts';
import { type HeldUrl, planRemovals, type RemovalRules } from './removals.ts';
import { createMissingTables, ownTables, tryWrites } from './tables.ts';
import { type Connection, inTransaction, type Transaction } from './transaction.ts';
import { upsert } from './upsert.ts';
import { readSiteUrls, type SiteUrls, urlId } from './url-rows.ts';

export interface PostgresExport extends Connection, RemovalRules {
  dataDir: string;
  sites: string[];
  pages: PageSet;
  /** What a pipeline's extractors add to a page's row. */
  extrasOf?: (page: ExportedPage) => { markdown?: string; html?: string; fields?: FieldValues };
  /** The caller is the run that has just published these sites. */
  isOwnRun?: boolean;
}

/** Throws whatever would stop a write, and changes nothing. A dry run only reads. Returns the database's name. */
export function checkPostgres(connection: Connection, dryRun: boolean): Promise<string> {
  return inTransaction({ ...connection, rehearsal: true }, async (transaction) => {
    if (dryRun) await ownTables(transaction);
    else await createMissingTables(transaction).then(() => tryWrites(transaction));
    return transaction.name;
  });
}

/** Brings the four tables in step with those sites. The rows of other sites stay. */
export async function writePostgres(job: PostgresExport): Promise<Changed & { destination: string }> {
  const running = job.isOwnRun ? [] : storedRuns(job.dataDir).flatMap((run) => (run.isRunning ? run.sites : []));
  const store = openPublishedStore(job.dataDir);
  try {
    store.db.exec('BEGIN');
    return await inTransaction(job, async (transaction) => {
      await createMissingTables(transaction);
      const total = { written: 0, unchanged: 0, removed: 0 };
      for (const site of job.sites) {
        const changed = await writeSite(
          transaction,
          readSiteUrls(store, job.dataDir, site, running.includes(site)),
          job,
        );
        for (const count of ['written', 'unchanged', 'removed'] as const) total[count] += changed[count];
      }
      return { destination: transaction.name, ...total };
    });
  } finally {
    store.close();
  }
}

async function writeSite(transaction: Transaction, site: SiteUrls, job: PostgresExport): Promise<Changed> {
  const held = await heldUrls(transaction, site.site);
  const pageIds = new Set(job.pages.urls.map((url) => urlId(site.site, url)));
  const removals = planRemovals([...held.values()], site, pageIds, job);
  await transaction.query('DELETE FROM crawled_pages WHERE url_id = ANY($1)', [removals.pages]);
  await transaction.query('DELETE FROM urls WHERE id = ANY($1)', [removals.urls]);
  await writeUrls(transaction, site, held);
  const counts = await writePages(transaction, site, held, job);
  await writeStats(transaction, site);
  return { ...counts, removed: removals.pages.length };
}

async function heldUrls({ query }: Transaction, site: string): Promise<Map<string, HeldUrl>> {
  const rows = await query<HeldUrl>(
    `SELECT id, url, source, links_hash AS "linksHash", hash AS "pageHash"
     FROM urls LEFT JOIN crawled_pages ON url_id = id WHERE site = $1`,
    [site],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

async function writeUrls(transaction: Transaction, site: SiteUrls, held: Map<string, HeldUrl>): Promise<void> {
  const rows = Array.from(site.rows.values(), (row) => {
    // A page that stays without having been read keeps its links.
    const kept = site.unread.has(row.id) ? held.get(row.id)?.linksHash : undefined;
    return { ...row, links_hash: kept ?? hashOf(site.linksOf(row)) };
  });
  await upsert(
    transaction,
    {
      table: 'urls',
      key: 'id',
      columns: ['id', 'site', 'domain', 'url', 'status', 'reason', 'depth', 'source', 'links_hash'],
    },
    rows,
  );

  const relinked = rows.filter(({ id, links_hash }) => held.get(id)?.linksHash !== links_hash);
  await transaction.query('DELETE FROM links WHERE from_url_id = ANY($1)', [relinked.map(({ id }) => id)]);
  function* links(): Generator<Record<'from_url_id' | 'to_url_id', string>> {
    for (const row of relinked) for (const to of site.linksOf(row)) yield { from_url_id: row.id, to_url_id: to };
  }
  const key = 'from_url_id, to_url_id';
  await upsert(transaction, { table: 'links', key, columns: ['from_url_id', 'to_url_id'] }, links());
}

const PAGE_COLUMNS = 'url_id title description lang headings text markdown html fields hash updated_at'.split(' ');

async function writePages(
  transaction: Transaction,
  { site, rows, publishedAt }: SiteUrls,
  held: Map<string, HeldUrl>,
  { pages, extrasOf }: PostgresExport,
): Promise<Pick<Changed, 'written' | 'unchanged'>> {
  const counts = { written: 0, unchanged: 0 };
  function* changed(): Generator<Record<string, unknown>> {
    for (const url of pages.urls) {
      const id = urlId(site, url);
      const page = rows.has(id) ? pages.page(url) : undefined;
      if (page?.site !== site) continue;
      const { title, description, lang, headings, content: text } = page;
      const values = { title, description, lang, headings, text, ...extrasOf?.(page) };
      const hash = hashOf(values);
      const isUnchanged = held.get(id)?.pageHash === hash;
      counts[isUnchanged ? 'unchanged' : 'written'] += 1;
      if (!isUnchanged) yield { url_id: id, ...values, hash, updated_at: publishedAt };
    }
  }
  await upsert(transaction, { table: 'crawled_pages', key: 'url_id', columns: PAGE_COLUMNS }, changed());
  return counts;
}

async function writeStats({ query }: Transaction, { site, publishedAt }: SiteUrls): Promise<void> {
  await query('DELETE FROM domain_stats WHERE site = $1', [site]);
  await query(
    `INSERT INTO domain_stats (site, domain, total_urls, done, failed, pending, pages, last_crawled_at)
     SELECT site, domain, count(*), count(*) FILTER (WHERE status = 'DONE'), count(*) FILTER (WHERE status = 'FAILED'),
       count(*) FILTER (WHERE status IN ('PENDING', 'FETCHING')), count(url_id), $2
     FROM urls LEFT JOIN crawled_pages ON url_id = id WHERE site = $1 GROUP BY site, domain`,
    [site, publishedAt],
  );
}

function hashOf(value: unknown): string {
  return sha256(JSON.stringify(value));
}
