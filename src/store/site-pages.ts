import type { CacheEntry } from '../model/cache-entry.ts';
import type { LastRun } from '../model/link-graph.ts';
import type { LoadPath, Outcome } from '../model/outcome.ts';
import type { PageContent } from '../model/page-content.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';
import { packReading, unpackReading } from './packed-reading.ts';

/** One URL as the last published crawl found it. Keys and URLs are the published ones. */
export interface SitePage {
  site: string;
  key: string;
  url: string;
  outcome: Outcome;
  foundOn?: string;
  path?: LoadPath;
}

/** What the report and the map need besides. The table's columns describe the fields. */
export interface PlacedPage extends SitePage {
  document: string;
  entrance?: 'seed' | 'sitemap';
  target?: string;
}

type Blobs = Partial<Record<'links' | 'cached' | 'reading', Uint8Array | null>>;

interface Row {
  url: string;
  outcome: string;
  found_on: string | null;
  path: LoadPath | null;
}

/** The outcomes and the link graph of the published crawls. Write in the transaction that publishes the documents. */
export class SitePages {
  readonly #db: Database;
  readonly #put: Statement;
  readonly #getLinks: Statement;
  readonly #getCached: Statement;
  readonly #getReading: Statement;
  readonly #remove: Statement;

  constructor(db: Database) {
    this.#db = db;
    this.#put = db.prepare('INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)');
    this.#getCached = db.prepare(ofPageOrProbe('memo AS cached'));
    this.#getReading = db.prepare(ofPageOrProbe('reading'));
    this.#getLinks = db.prepare('SELECT links FROM pages WHERE site = ? AND key = ?');
    this.#remove = db.prepare('DELETE FROM pages WHERE site = ? AND key = ?');
  }

  keys(site: string): string[] {
    return this.#db
      .prepare('SELECT key FROM pages WHERE site = ?')
      .all(site)
      .map((row: { key: string }) => row.key);
  }

  page(site: string, key: string): SitePage | undefined {
    const select = this.#db.prepare('SELECT url, outcome, found_on, path FROM pages WHERE site = ? AND key = ?');
    const row = select.get(site, key) as Row | undefined;
    if (!row) return undefined;
    const outcome = JSON.parse(row.outcome) as Outcome;
    return { site, key, url: row.url, outcome, foundOn: row.found_on ?? undefined, path: row.path ?? undefined };
  }

  links(site: string, key: string): string[] | undefined {
    return unpacked(this.#getLinks.get(site, key), 'links') as string[] | undefined;
  }

  cached(site: string, key: string): CacheEntry | undefined {
    return unpacked(this.#getCached.get({ site, key }), 'cached') as CacheEntry | undefined;
  }

  reading(site: string, key: string): PageContent | undefined {
    const blob = (this.#getReading.get({ site, key }) as Blobs | undefined)?.reading;
    return blob ? unpackReading(blob) : undefined;
  }

  put(page: PlacedPage, { links, cached, reading }: Blobs): void {
    const { site, key, url, outcome, foundOn, path, document, entrance, target } = page;
    this.#put.run(
      site,
      key,
      url,
      JSON.stringify(outcome),
      foundOn ?? null,
      path ?? null,
      document,
      entrance ?? null,
      target ?? null,
      links ?? null,
      cached ?? null,
      cached ? (reading ?? null) : null,
    );
  }

  putProbe(site: string, key: string, cached: CacheEntry, reading: PageContent): void {
    this.#db
      .prepare('INSERT OR REPLACE INTO probes VALUES (?, ?, ?, ?)')
      .run(site, key, pack(cached), packReading(reading));
  }

  putLastRun({ site, publishedAt, complete, ...changes }: LastRun, waiting: string[] = []): void {
    const put = this.#db.prepare('INSERT OR REPLACE INTO last_runs VALUES (?, ?, ?, ?, ?, ?)');
    put.run(site, publishedAt, Number(complete), pack(changes), pack(waiting), this.history(site).since || publishedAt);
  }

  /** When this store first published the site, if ever, and the URLs that the last run did not get to. */
  history(site: string): { since: string; waiting: string[] } {
    const select = this.#db.prepare('SELECT first_published_at AS since, waiting FROM last_runs WHERE site = ?');
    const row = select.get(site) as { since: string; waiting: Uint8Array } | undefined;
    return { since: row?.since ?? '', waiting: row ? (unpack(row.waiting) as string[]) : [] };
  }

  remove(site: string, key: string): void {
    this.#remove.run(site, key);
  }
}

function unpacked(row: unknown, column: keyof Blobs): unknown {
  const blob = (row as Blobs | undefined)?.[column];
  return blob ? unpack(blob) : undefined;
}

function ofPageOrProbe(column: string): string {
  return ['pages', 'probes']
    .map((table) => `SELECT ${column} FROM ${table} WHERE site = :site AND key = :key`)
    .join(' UNION ALL ');
}
