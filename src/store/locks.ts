import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RenderCrawlError } from '../model/errors.ts';
import { type Lock, tryLockFile } from '../runtime/file-lock.ts';
import { sha256 } from '../runtime/sha256.ts';
import { prepareDataDir } from './data-dir.ts';

/** Takes every site's lock, or none. */
export function lockSites(dataDir: string, sites: string[]): Lock {
  return lockFiles(dataDir, new Map(sites.map((site) => [sha256(site), site])));
}

/** Takes the lock of every site that has ever been crawled here. */
export function lockEverySite(dataDir: string): Lock {
  const folder = join(dataDir, 'locks');
  const files = (existsSync(folder) ? readdirSync(folder) : []).filter((file) => /^[\da-f]{64}$/.test(file));
  return lockFiles(dataDir, new Map(files.map((file) => [file, 'a site'])));
}

/** The right to run a data directory's jobs, or nothing if it is taken. */
export function lockJobs(dataDir: string): Lock | undefined {
  return tryLock(dataDir, 'jobs');
}

function lockFiles(dataDir: string, sitesByFile: Map<string, string>): Lock {
  const locks: Lock[] = [];
  const release = (): void => {
    for (const lock of locks.splice(0)) lock.release();
  };
  try {
    for (const [file, site] of sitesByFile) locks.push(tryLock(dataDir, file) ?? refuse(dataDir, site));
  } catch (error) {
    release();
    throw error;
  }
  return { release };
}

function refuse(dataDir: string, site: string): never {
  throw new RenderCrawlError(
    'locked',
    `Another run is already crawling ${site} and holds its lock in ${dataDir}. Wait for it to end.`,
  );
}

function tryLock(dataDir: string, file: string): Lock | undefined {
  prepareDataDir(dataDir);
  mkdirSync(join(dataDir, 'locks'), { recursive: true });
  return tryLockFile(join(dataDir, 'locks', file));
}
