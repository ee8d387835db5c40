import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CacheEntry, RecrawlSchedule } from '../model/cache-entry.ts';
import type { PageContent } from '../model/page-content.ts';
import type { BlockHashes } from '../model/page-digests.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { PackedPage } from './cached-pages.ts';
import { closeDatabase, type Database, openDatabase, type Statement, transaction } from './database.ts';
import { pack, unpack } from './packed.ts';
import { packReading, unpackReading } from './packed-reading.ts';

/** How often an open run notes that its process is alive. */
export const HEARTBEAT_MS = 2000;

/**
 * - `id`: names the run in the states that it writes, also once it is resumed
 * - `started`: when it was last started or resumed, in ISO 8601
 * - `heartbeat`: when its process was last alive, as Unix time in milliseconds; 0 once it has closed the store
 * - `sites`: those of its seeds, as JSON
 * - `options`: what its pages are read with, as JSON
 * - `signed_in`: set once any of its pages may have been read behind a login
 * - `ending`: how it ended without being done, as JSON; empty while it runs, and if it was interrupted
 * - `dropped_links`: the key of a page that had more links than the limit
 */
export type Fact = 'id' | 'started' | 'heartbeat' | 'sites' | 'options' | 'signed_in' | 'dropped_links' | 'ending';

export function runFile(dataDir: string, name: string): string {
  return join(dataDir, 'runs', `${name}.db`);
}

/** Append only, like those of the published store. */
export const RUN_MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  -- The frontier is the records that have no outcome yet, in the order of their rowids.
  -- Each save has a higher revision, so that a reader can ask for what is new.
  CREATE TABLE records (key TEXT PRIMARY KEY, revision INTEGER NOT NULL, record TEXT NOT NULL);
  CREATE TABLE contents (key TEXT PRIMARY KEY, links BLOB NOT NULL, reading BLOB, memo BLOB, history BLOB);
  `,
  `
  UPDATE contents SET memo = NULL;
  ALTER TABLE contents DROP COLUMN history;
  -- When each page was read is not known, so it counts as read long ago, and a newer reading in an index stands.
  UPDATE records SET record = json_set(record, '$.readAt', 0) WHERE record ->> 'path' IS NOT NULL;
  UPDATE records SET record = json_set(
    json_remove(record, '$.text.partial', '$.text.failedRequest', '$.text.seemsBroken'),
    '$.text.faults',
    json_array(json_object(
      'id', 'unknown', 'kind', 'rejected', 'reason', coalesce(record ->> '$.text.failedRequest', 'a request failed')
    ))
  ) WHERE coalesce(record ->> '$.text.partial', record ->> '$.text.seemsBroken') IS NOT NULL;
  `,
  `
  UPDATE contents SET reading = join_reading(reading) WHERE reading IS NOT NULL;
  UPDATE contents SET memo = NULL;
  ALTER TABLE contents RENAME COLUMN memo TO entry;
  ALTER TABLE contents ADD COLUMN block_hashes BLOB;
  -- The row of the page cache that holds the entry, the block hashes and the reading, if those were reused.
  ALTER TABLE contents ADD COLUMN cache_id INTEGER;
  ALTER TABLE contents ADD COLUMN schedule TEXT;
  `,
];

/** What a visit brought, beside its record. */
export interface VisitContent {
  key: string;
  /** Keys, as they are published. */
  links: string[];
  reading?: PageContent;
  blockHashes?: BlockHashes;
  /** For the page cache, which keeps the schedule apart. */
  entry?: CacheEntry;
  /** In place of those three: the row of the page cache that has them. */
  cacheId?: number;
  schedule?: RecrawlSchedule;
}

/** A visit's content as the published store takes it. */
export interface PackedContent extends Pick<VisitContent, 'cacheId' | 'schedule'> {
  links: Uint8Array;
  toCache?: PackedPage;
}

interface ContentRow extends Omit<PackedPage, 'entry'> {
  links: Uint8Array;
  entry: Uint8Array | null;
  schedule: string | null;
}

type BlobColumn = 'links' | 'reading' | 'block_hashes';

/** The state of one run, in a file of its own. Whenever the process dies, it holds a crawl that can go on. */
export class RunStore {
  readonly #file: string;
  readonly #db: Database;
  readonly #putRecord: Statement;
  readonly #putContent: Statement;
  readonly #getContent: Statement;
  readonly #getBlob: Record<BlobColumn, Statement>;
  readonly #cacheIds = new Map<string, number>();
  readonly #heartbeat: NodeJS.Timeout;
  #revision: number;

  /** Opens what an earlier run of that name has left if `resume` says so, and else starts empty. */
  constructor(dataDir: string, name: string, resume: boolean) {
    mkdirSync(join(dataDir, 'runs'), { recursive: true });
    this.#file = runFile(dataDir, name);
    if (!resume) removeRunStore(this.#file);
    this.#db = openDatabase(this.#file, RUN_MIGRATIONS);
    this.#putRecord = this.#db.prepare(
      // A resumed run meets pages again before it takes them over. Waiting must not overwrite an outcome.
      `INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET revision = excluded.revision, record = excluded.record
       WHERE excluded.record ->> 'outcome' IS NOT NULL OR record ->> 'outcome' IS NULL`,
    );
    this.#putContent = this.#db.prepare('INSERT OR REPLACE INTO contents VALUES (?, ?, ?, ?, ?, ?, ?)');
    const select = (columns: string): Statement => this.#db.prepare(`SELECT ${columns} FROM contents WHERE key = ?`);
    this.#getContent = select('links, reading, entry, block_hashes AS blockHashes, schedule');
    this.#getBlob = { links: select('links'), reading: select('reading'), block_hashes: select('block_hashes') };
    const reused = this.#db.prepare('SELECT key, cache_id AS id FROM contents WHERE cache_id IS NOT NULL').all();
    for (const { key, id } of reused as { key: string; id: number }[]) this.#cacheIds.set(key, id);
    const latest = this.#db.prepare('SELECT max(revision) AS revision FROM records').get() as {
      revision: number | null;
    };
    this.#revision = latest.revision ?? 0;

    if (this.fact('id') === undefined) this.setFact('id', randomBytes(6).toString('hex'));
    this.setFact('ending', '');
    this.setFact('started', new Date().toISOString());
    this.#noteAlive(Date.now());
    this.#heartbeat = setInterval(() => this.#noteAlive(Date.now()), HEARTBEAT_MS).unref();
  }

  fact(name: Fact): string | undefined {
    const row = this.#db.prepare('SELECT value FROM facts WHERE name = ?').get(name) as { value: string } | undefined;
    return row?.value;
  }

  setFact(name: Fact, value: string): void {
    this.#db.prepare('INSERT OR REPLACE INTO facts VALUES (?, ?)').run(name, value);
  }

  *records(): Iterable<PageRecord> {
    for (const row of this.#db.prepare('SELECT record FROM records ORDER BY rowid').iterate()) {
      yield JSON.parse((row as { record: string }).record) as PageRecord;
    }
  }

  /** A page's outcome and the URLs that it led to are saved together or not at all. */
  save(records: Iterable<PageRecord>, contents: VisitContent[]): void {
    const revision = ++this.#revision;
    transaction(this.#db, () => {
      for (const record of records) this.#putRecord.run(record.key, revision, JSON.stringify(record));
      for (const content of contents) this.#put(content);
    });
  }

  /** Takes back what was saved of these pages, so that a resumed run visits them too. */
  unsettle(records: PageRecord[]): void {
    const update = this.#db.prepare('UPDATE records SET revision = ?, record = ? WHERE key = ?');
    const revision = ++this.#revision;
    transaction(this.#db, () => {
      for (const record of records) update.run(revision, JSON.stringify(record), record.key);
    });
    for (const { key } of records) this.#cacheIds.delete(key);
  }

  content(key: string): PackedContent | undefined {
    const row = this.#getContent.get(key) as ContentRow | undefined;
    if (!row) return undefined;
    const { links, entry, blockHashes, reading, schedule } = row;
    return {
      links,
      toCache: entry ? { entry, blockHashes, reading } : undefined,
      cacheId: this.cacheId(key),
      schedule: schedule === null ? undefined : (JSON.parse(schedule) as RecrawlSchedule),
    };
  }

  /** The row of the page cache that a page was reused from. */
  cacheId(key: string): number | undefined {
    return this.#cacheIds.get(key);
  }

  links(key: string): string[] {
    const blob = this.#blob('links', key);
    return blob ? (unpack(blob) as string[]) : [];
  }

  reading(key: string): PageContent | undefined {
    const blob = this.#blob('reading', key);
    return blob && unpackReading(blob);
  }

  blockHashes(key: string): BlockHashes | undefined {
    const blob = this.#blob('block_hashes', key);
    return blob && (unpack(blob) as BlockHashes);
  }

  close(): void {
    if (!this.#db.isOpen) return;
    clearInterval(this.#heartbeat);
    this.#noteAlive(0);
    closeDatabase(this.#db);
  }

  discard(): void {
    this.close();
    removeRunStore(this.#file);
  }

  #put({ key, links, reading, entry, blockHashes, cacheId, schedule }: VisitContent): void {
    this.#putContent.run(
      key,
      pack(links),
      reading ? packReading(reading) : null,
      entry ? pack(entry) : null,
      blockHashes ? pack(blockHashes) : null,
      cacheId ?? null,
      schedule ? JSON.stringify(schedule) : null,
    );
    if (cacheId === undefined) this.#cacheIds.delete(key);
    else this.#cacheIds.set(key, cacheId);
  }

  #blob(column: BlobColumn, key: string): Uint8Array | undefined {
    const row = this.#getBlob[column].get(key) as Record<BlobColumn, Uint8Array | null> | undefined;
    return row?.[column] ?? undefined;
  }

  #noteAlive(atMs: number): void {
    try {
      this.setFact('heartbeat', String(atMs));
    } catch {
      // Only the map reads it. A full disk is for the next save to report.
    }
  }
}

/**
 * For a run that will not be resumed. The binding keeps a closed file open while any of its statements is alive, and
 * Windows does not delete an open file. Then it is emptied, which every reader takes for no run at all.
 */
export function removeRunStore(file: string): void {
  try {
    // Windows also refuses for the moment in which the map reads a file. Node retries only with `recursive`.
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true, recursive: true, maxRetries: 2 });
  } catch {
    if (!existsSync(file)) return;
    const db = openDatabase(file, RUN_MIGRATIONS);
    db.exec('DELETE FROM facts; DELETE FROM records; DELETE FROM contents; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
    db.close();
  }
}
