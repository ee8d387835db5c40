import type { CacheEntry, RecrawlSchedule } from '../model/cache-entry.ts';
import type { PageContent } from '../model/page-content.ts';
import type { BlockHashes, DocumentDigest } from '../model/page-digests.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';
import { packReading, unpackReading } from './packed-reading.ts';

/** As the run store has packed them. */
export interface PackedPage {
  entry: Uint8Array;
  blockHashes: Uint8Array | null;
  reading: Uint8Array | null;
}

type Query = 'entry' | 'reading' | 'blockHashes' | 'digest' | 'put' | 'putDigest' | 'remove';

/** The rows of the page cache, for pages and 404 probes. Write in the transaction that publishes the documents. */
export class CachedPages {
  readonly #statements: Record<Query, Statement>;

  constructor(db: Database) {
    this.#statements = {
      entry: db.prepare(
        'SELECT id, entry, schedule FROM cache LEFT JOIN pages USING (site, key) WHERE site = ? AND key = ?',
      ),
      reading: db.prepare('SELECT reading AS value FROM cache WHERE id = ?'),
      blockHashes: db.prepare('SELECT block_hashes AS value FROM cache WHERE id = ?'),
      digest: db.prepare('SELECT digest FROM cache WHERE id = ?'),
      put: db.prepare(
        `INSERT OR REPLACE INTO cache SELECT NULL, :site, :key, :digest, :entry, :blockHashes, :reading WHERE NOT EXISTS (
           SELECT 1 FROM cache WHERE site = :site AND key = :key AND (digest, entry, reading) IS (:digest, :entry, :reading)
         )`,
      ),
      putDigest: db.prepare('UPDATE cache SET digest = ? WHERE id = ?'),
      remove: db.prepare('DELETE FROM cache WHERE site = ? AND key = ?'),
    };
  }

  entry(site: string, key: string): CacheEntry | undefined {
    const row = this.#statements.entry.get(site, key) as
      | { id: number; entry: Uint8Array; schedule: string | null }
      | undefined;
    if (!row) return undefined;
    const schedule = row.schedule === null ? undefined : (JSON.parse(row.schedule) as RecrawlSchedule);
    return { ...(unpack(row.entry) as CacheEntry), schedule, cacheId: row.id };
  }

  reading(id: number): PageContent | undefined {
    const blob = this.#blob('reading', id);
    return blob && unpackReading(blob);
  }

  blockHashes(id: number): BlockHashes | undefined {
    const blob = this.#blob('blockHashes', id);
    return blob && (unpack(blob) as BlockHashes);
  }

  digest(id: number): DocumentDigest | undefined {
    const digest = (this.#statements.digest.get(id) as { digest: string | null } | undefined)?.digest;
    return digest ? (JSON.parse(digest) as DocumentDigest) : undefined;
  }

  /** Writes nothing if the row is like that already. */
  put(site: string, key: string, page: PackedPage, digest?: DocumentDigest): void {
    this.#statements.put.run({ site, key, digest: digest ? JSON.stringify(digest) : null, ...page });
  }

  putProbe(site: string, key: string, entry: CacheEntry, reading: PageContent): void {
    this.put(site, key, { entry: pack(entry), blockHashes: null, reading: packReading(reading) });
  }

  putDigest(id: number, digest: DocumentDigest): void {
    this.#statements.putDigest.run(JSON.stringify(digest), id);
  }

  remove(site: string, key: string): void {
    this.#statements.remove.run(site, key);
  }

  #blob(column: 'reading' | 'blockHashes', id: number): Uint8Array | undefined {
    return (this.#statements[column].get(id) as { value: Uint8Array | null } | undefined)?.value ?? undefined;
  }
}
