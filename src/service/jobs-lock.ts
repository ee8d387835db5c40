import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { prepareDataDir } from '../store/data-dir.ts';
import { isBusy } from '../store/store-error.ts';

/** The right to run a data directory's jobs, or nothing if it is taken. Like a site's lock, it dies with its process. */
export function lockJobs(dataDir: string): { release: () => void } | undefined {
  prepareDataDir(dataDir);
  mkdirSync(join(dataDir, 'locks'), { recursive: true });
  const lock = new DatabaseSync(join(dataDir, 'locks', 'jobs'));
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return { release: () => lock.close() };
  } catch (error) {
    lock.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}
