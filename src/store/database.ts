import { closeSync, existsSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { APPLICATION_ID, STAMP_COLUMNS, STAMP_SOURCE, type Stamp, usableVersion } from './format.ts';
import { defineMigrationFunctions } from './migration-functions.ts';
import { isBusy } from './store-error.ts';

export type Database = DatabaseSyncInstance;
export type Statement = StatementSyncInstance;

/** Long enough for another site's run to publish a large plan into the same file. */
const BUSY_TIMEOUT_MS = 10 * 60_000;
const BUSY_POLL_MS = 50;

/**
 * Opens or creates a database and runs the migrations that it lacks. One that is refused stays as it is. `pageBytes`
 * applies only to a new one.
 */
export function openDatabase(file: string, migrations: readonly string[], pageBytes: number = 4096): Database {
  // SQLite would make the file readable by all. Its journals take this file's mode.
  if (file !== ':memory:' && !existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const db = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    const version = versionOf(db, file, migrations);
    db.exec(`PRAGMA page_size = ${pageBytes}`);
    useWriteAheadLog(db);
    if (version < migrations.length) transaction(db, () => migrate(db, file, migrations));
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/**
 * Leaves all that was written in the file itself, so that a copy of it is whole. SQLite would do so as it closes, but
 * the binding puts that off until every statement is garbage-collected.
 */
export function closeDatabase(db: Database): void {
  if (!db.isOpen) return;
  try {
    const { changes } = db.prepare('SELECT total_changes() AS changes').get() as { changes: number };
    if (changes > 0) db.exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // On a full disk the log keeps it.
  }
  db.close();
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

/**
 * The same for work that lets the event loop turn. It commits only if `signal` has not aborted. Every writer of a file
 * that takes such transactions must use this: to block on the lock would keep a holder in this process from ever ending.
 */
export async function asyncTransaction(
  db: Database,
  signal: AbortSignal | undefined,
  work: () => void | Promise<void>,
): Promise<void> {
  signal?.throwIfAborted();
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  while (!tryBegin(db, performance.now() > deadline)) {
    await sleep(BUSY_POLL_MS);
    signal?.throwIfAborted();
  }
  try {
    await work();
    signal?.throwIfAborted();
    db.exec('COMMIT');
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}

function tryBegin(db: Database, isLastTry: boolean): boolean {
  try {
    db.exec('PRAGMA busy_timeout = 0; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (isLastTry || !isBusy(error)) throw error;
    return false;
  } finally {
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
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

function versionOf(db: Database, file: string, migrations: readonly string[]): number {
  const row = db.prepare(`SELECT ${STAMP_COLUMNS} ${STAMP_SOURCE}`).get() as Record<string, number>;
  return usableVersion(file, Object.values(row) as Stamp, migrations);
}

/** The version is read again, since another process may have got there first. */
function migrate(db: Database, file: string, migrations: readonly string[]): void {
  defineMigrationFunctions(db);
  for (const migration of migrations.slice(versionOf(db, file, migrations))) db.exec(migration);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
}
