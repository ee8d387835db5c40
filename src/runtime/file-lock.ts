import { DatabaseSync } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;

/**
 * An open write transaction on an empty database. The system frees it however its process ends, so there is never a
 * stale one to clean up.
 */
export interface Lock {
  release: () => void;
}

/** Creates the file if it is missing. Gives nothing if the lock is held, by this process or by another. */
export function tryLockFile(path: string): Lock | undefined {
  const db = new DatabaseSync(path);
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return { release: () => db.close() };
  } catch (error) {
    db.close();
    // An extended result code holds the primary one in its low byte.
    if (error instanceof Error && 'errcode' in error && (Number(error.errcode) & 0xff) === SQLITE_BUSY)
      return undefined;
    throw error;
  }
}
