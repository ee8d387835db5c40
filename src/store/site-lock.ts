import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { RenderCrawlError } from '../model/errors.ts';
import { sha256 } from '../runtime/sha256.ts';
import { prepareDataDir } from './data-dir.ts';
import type { Database } from './database.ts';
import { isBusy } from './store-error.ts';

/**
 * Takes every site's lock, or none. A lock is an open write transaction on an empty database, so the system frees it
 * however its process ends, and there is never a stale one to clean up.
 */
export function lockSites(dataDir: string, sites: string[]): { release(): void } {
  return lockFiles(dataDir, new Map(sites.map((site) => [sha256(site), site])));
}

/** Takes the lock of every site that has ever been crawled here. */
export function lockEverySite(dataDir: string): { release(): void } {
  const folder = join(dataDir, 'locks');
  const files = (existsSync(folder) ? readdirSync(folder) : []).filter((file) => /^[\da-f]{64}$/.test(file));
  return lockFiles(dataDir, new Map(files.map((file) => [file, 'a site'])));
}

function lockFiles(dataDir: string, sitesByFile: Map<string, string>): { release(): void } {
  prepareDataDir(dataDir);
  mkdirSync(join(dataDir, 'locks'), { recursive: true });
  const locks: Database[] = [];
  const release = (): void => {
    for (const lock of locks.splice(0)) lock.close();
  };
  try {
    for (const [file, site] of sitesByFile) locks.push(lockSite(dataDir, file, site));
  } catch (error) {
    release();
    throw error;
  }
  return { release };
}

function lockSite(dataDir: string, file: string, site: string): Database {
  const lock = new DatabaseSync(join(dataDir, 'locks', file));
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return lock;
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    throw new RenderCrawlError(
      'locked',
      `Another run is already crawling ${site} and holds its lock in ${dataDir}. Wait for it to end.`,
    );
  }
}
