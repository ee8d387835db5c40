import { closeSync, existsSync, openSync } from 'node:fs';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { RenderCrawlError } from '../model/errors.ts';
import { isBusy } from './store-error.ts';

export type Database = DatabaseSyncInstance;
export type Statement = StatementSyncInstance;

/** Long enough for another site's run to publish a large plan into the same file. */
const BUSY_TIMEOUT_MS = 10 * 60_000;

/** Opens or creates a database and runs the migrations that it lacks. Its schema version is their count. */
export function openDatabase(file: string, migrations: readonly string[]): Database {
  // SQLite would make the file readable by all. Its journals take this file's mode.
  if (file !== ':memory:' && !existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    useWriteAheadLog(db);
    if (schemaVersion(db) !== migrations.length) transaction(db, () => migrate(db, file, migrations));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Runs `work` wholly or not at all. Inside another transaction it becomes a part of that one. */
export function transaction<T>(db: Database, work: () => T): T {
  if (db.isTransaction) return work();
  db.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    // After some errors, a full disk among them, SQLite has rolled back by itself.
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}

function useWriteAheadLog(db: Database): void {
  try {
    db.exec('PRAGMA journal_mode = WAL');
  } catch (error) {
    // Of two processes that create one file, SQLite turns one away without waiting. The other sets the mode for both.
    if (!isBusy(error)) throw error;
  }
  db.exec('PRAGMA synchronous = NORMAL');
}

function schemaVersion(db: Database): number {
  const row = db.prepare('PRAGMA user_version').get() as { user_version: number };
  return row.user_version;
}

function migrate(db: Database, file: string, migrations: readonly string[]): void {
  const version = schemaVersion(db);
  if (version > migrations.length) {
    throw new RenderCrawlError(
      'store',
      `${file} was written by a newer version of render-crawl. Upgrade, or choose another --data-dir.`,
    );
  }
  for (const migration of migrations.slice(version)) db.exec(migration);
  db.exec(`PRAGMA user_version = ${migrations.length}`);
}
