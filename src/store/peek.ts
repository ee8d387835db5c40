import { statSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { openDatabase } from './database.ts';
import { STAMP_COLUMNS, STAMP_SOURCE, type Stamp, usableVersion } from './format.ts';

/** A writer keeps readers out only for a moment, as it creates, recovers or closes its log. */
const BUSY_TIMEOUT_MS = 1000;

/** Answers `SELECT columns rest` with a tuple for each row. In `rest`, `argument()` stands for the third parameter. */
export type Select = <Row extends unknown[]>(columns: string, rest: string, argument?: string | number | null) => Row[];

/**
 * Reads one consistent state of a database that another process may be writing or about to delete, and keeps no handle
 * on it. Returns nothing if the database is not there yet. One from an earlier release is migrated first.
 */
export function peek<T>(file: string, migrations: readonly string[], read: (select: Select) => T): T | undefined {
  // The writer of an empty file is about to choose its journal, for which it must be alone.
  if (!statSync(file, { throwIfNoEntry: false })?.size) return undefined;
  const db = new DatabaseSync(file, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    // A prepared statement would keep the file open until it is garbage-collected. `exec` leaves none behind.
    let query: { rows: unknown[][]; argument: string | number | null };
    db.function('argument', { deterministic: true }, () => query.argument);
    db.function('emit', { varargs: true }, (...row: unknown[]) => query.rows.push(row));
    const select: Select = <Row>(columns: string, rest: string, argument: string | number | null = null) => {
      query = { rows: [], argument };
      db.exec(`SELECT emit(${columns}) ${rest}`);
      return query.rows as Row[];
    };

    db.exec('BEGIN');
    const [stamp = [0, 0, 0]] = select<Stamp>(STAMP_COLUMNS, STAMP_SOURCE);
    const version = usableVersion(file, stamp, migrations);
    if (version === 0) return undefined;
    if (version === migrations.length) return read(select);
  } finally {
    db.close();
  }
  openDatabase(file, migrations).close();
  return peek(file, migrations, read);
}
