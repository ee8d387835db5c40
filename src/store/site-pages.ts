import type { RecrawlSchedule } from '../model/cache-entry.ts';
import type { LastRun } from '../model/link-graph.ts';
import type { LoadPath, Outcome } from '../model/outcome.ts';
import type { UrlRules } from '../model/url-rules.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';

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

const VALUES = 'url, outcome, found_on, path, document, entrance, target, links, schedule, removed_at';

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
  readonly #remove: Statement;

  constructor(db: Database) {
    this.#db = db;
    const given = VALUES.replace(/\w+/g, 'excluded.$&');
    this.#put = db.prepare(
      `INSERT INTO pages (site, key, ${VALUES}) VALUES (?, ?, ${VALUES.replace(/\w+/g, '?')})
       ON CONFLICT DO UPDATE SET (${VALUES}) = (${given}) WHERE (${VALUES}) IS NOT (${given})`,
    );
    this.#getLinks = db.prepare('SELECT links FROM pages WHERE site = ? AND key = ?');
    this.#remove = db.prepare('DELETE FROM pages WHERE site = ? AND key = ?');
  }

  /** The keys of a site's pages, except those that left the index at or after `removedBefore`. */
  keys(site: string, removedBefore: string): string[] {
    return this.#db
      .prepare('SELECT key FROM pages WHERE site = ? AND (removed_at IS NULL OR removed_at < ?)')
      .all(site, removedBefore)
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
    const blob = (this.#getLinks.get(site, key) as { links: Uint8Array | null } | undefined)?.links;
    return blob ? (unpack(blob) as string[]) : undefined;
  }

  /** Writes nothing if the row is like that already. `links` are packed. */
  put(page: PlacedPage, links: Uint8Array | undefined, schedule: RecrawlSchedule | undefined): void {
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
      schedule ? JSON.stringify(schedule) : null,
      null,
    );
  }

  /** For a page that the run has removed without visiting it. */
  markRemoved(site: string, key: string, outcome: Outcome, removedAt: string): void {
    const cleared = 'path = NULL, entrance = NULL, target = NULL, links = NULL, schedule = NULL';
    this.#db
      .prepare(`UPDATE pages SET outcome = ?, removed_at = ?, ${cleared} WHERE site = ? AND key = ?`)
      .run(JSON.stringify(outcome), removedAt, site, key);
  }

  putLastRun({ site, publishedAt, complete, ...changes }: LastRun, waiting: string[], rules: UrlRules): void {
    const put = this.#db.prepare('INSERT OR REPLACE INTO last_runs VALUES (?, ?, ?, ?, ?, ?, ?)');
    const since = this.history(site).since || publishedAt;
    put.run(site, publishedAt, Number(complete), pack(changes), pack(waiting), since, pack(rules));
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
