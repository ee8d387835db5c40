import { RenderCrawlError } from '../../model/errors.ts';
import type { Transaction } from './transaction.ts';

/** A table is ours if its primary key is named `render_crawl_TABLE`, a mark that every dump keeps. */
const TABLES = {
  urls: `
    CREATE TABLE urls (
      id uuid CONSTRAINT render_crawl_urls PRIMARY KEY,
      site text NOT NULL,
      domain text NOT NULL,
      url text NOT NULL,
      status text NOT NULL CHECK (status IN ('PENDING', 'FETCHING', 'DONE', 'FAILED')),
      reason text,
      depth integer,
      source text NOT NULL,
      links_hash text
    );
    CREATE INDEX ON urls (site);
    -- A B-tree refuses long values.
    CREATE INDEX ON urls USING hash (url)`,
  crawled_pages: `
    CREATE TABLE crawled_pages (
      url_id uuid CONSTRAINT render_crawl_crawled_pages PRIMARY KEY REFERENCES urls ON DELETE CASCADE,
      title text NOT NULL,
      description text NOT NULL,
      lang text NOT NULL,
      headings text[] NOT NULL,
      text text NOT NULL,
      markdown text,
      html text,
      fields jsonb,
      hash text NOT NULL,
      updated_at timestamptz NOT NULL
    )`,
  links: `
    CREATE TABLE links (
      from_url_id uuid REFERENCES urls ON DELETE CASCADE,
      to_url_id uuid REFERENCES urls ON DELETE CASCADE,
      CONSTRAINT render_crawl_links PRIMARY KEY (from_url_id, to_url_id)
    );
    CREATE INDEX ON links (to_url_id)`,
  domain_stats: `
    CREATE TABLE domain_stats (
      site text,
      domain text,
      total_urls integer NOT NULL,
      done integer NOT NULL,
      failed integer NOT NULL,
      pending integer NOT NULL,
      pages integer NOT NULL,
      last_crawled_at timestamptz NOT NULL,
      CONSTRAINT render_crawl_domain_stats PRIMARY KEY (site, domain)
    )`,
};

export type TableName = keyof typeof TABLES;
const NAMES = Object.keys(TABLES) as TableName[];

/** Those of our tables that exist. Throws if anything else has one of their names. */
export async function ownTables({ name, query }: Transaction): Promise<TableName[]> {
  const found = await query<{ name: TableName; ours: boolean }>(
    `SELECT name, EXISTS (
       SELECT FROM pg_constraint WHERE conrelid = to_regclass(name) AND conname = 'render_crawl_' || name
     ) AS ours
     FROM unnest($1::text[]) AS name WHERE to_regclass(name) IS NOT NULL`,
    [NAMES],
  );
  const foreign = found.filter(({ ours }) => !ours).map((table) => `"${table.name}"`);
  if (foreign.length === 0) return found.map((table) => table.name);
  throw new RenderCrawlError(
    'delivery',
    `${name} has ${foreign.length > 1 ? 'tables' : 'a table'} ${foreign.join(', ')} that render-crawl did not make, ` +
      'so nothing was changed. Name another database, or add ?schema=crawl to the URL.',
  );
}

export async function createMissingTables(transaction: Transaction): Promise<void> {
  const existing = await ownTables(transaction);
  for (const name of NAMES) if (!existing.includes(name)) await transaction.query(TABLES[name]);
  // If `links` was dropped, the stored hashes would keep its rows from being written again.
  if (!existing.includes('links')) await transaction.query('UPDATE urls SET links_hash = NULL');
}

/** Changes nothing, and throws what a write would: the rights are checked even where no row matches. */
export async function tryWrites({ query }: Transaction): Promise<void> {
  for (const name of NAMES) {
    await query(`INSERT INTO ${name} SELECT * FROM ${name} WHERE false; DELETE FROM ${name} WHERE false`);
  }
  await query('UPDATE urls SET site = site WHERE false; UPDATE crawled_pages SET hash = hash WHERE false');
}
