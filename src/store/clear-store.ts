import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Clearable } from '../model/clearable.ts';
import { formatCount } from '../model/count.ts';
import { transaction } from './database.ts';
import { isMarkedAsOurs } from './format.ts';
import { lockEverySite, lockSites } from './locks.ts';
import { peek } from './peek.ts';
import { PUBLISHED_MIGRATIONS, publishedFile } from './published-schema.ts';
import { openPublishedStore } from './published-store.ts';
import { storedRuns } from './run-graph.ts';
import { asStoreError, isDamage } from './store-error.ts';

/** A run is named by a hash of its seeds, or by the id that the service gave it. */
const RUN_FILE = /^((?:run-)?[\da-f]{16})\.db(?:-wal|-shm)?$/;
const SITE_TABLES = ['pages', 'cache', 'last_runs', 'delivered', 'synonyms'];

export interface StoreSurvey extends Clearable {
  /** Throws if a run holds one of the sites. Call it before anything is cleared, here or elsewhere. */
  lock(): { release(): void };
}

/** Without `isChosen`, all that is stored goes, even if it is too damaged to be read. Other files stay. */
export function surveyStore(dataDir: string, isChosen?: (site: string) => boolean): StoreSurvey {
  const name = `the store in ${dataDir}`;
  // Every crawl leaves this folder. Without it, an unmarked file that has one of our names is somebody else's.
  if (!existsSync(join(dataDir, 'locks')) && !isMarkedAsOurs(publishedFile(dataDir))) {
    return { name, sites: [], lock: () => ({ release() {} }), clear: async () => {} };
  }

  const stored = explained(dataDir, () => storedSites(dataDir, isChosen === undefined));
  const sites = (stored ?? []).filter(({ site }) => isChosen?.(site) ?? true);
  const names = sites.map(({ site }) => site);
  const runs = storedRuns(dataDir).filter((run) => !isChosen || run.sites.some(isChosen));
  const runFiles = [...runsByFile(dataDir)].filter(([, run]) => !isChosen || runs.some((each) => each.name === run));

  function clear(): void {
    for (const [file] of runFiles) remove(file);
    try {
      if (names.length > 0) forgetSites(dataDir, names);
      if (stored) return;
    } catch (error) {
      if (isChosen || !isDamage(error)) throw error;
    }
    for (const suffix of ['-wal', '-shm', '']) remove(publishedFile(dataDir) + suffix);
  }

  return {
    name,
    sites,
    others: [
      ...(stored ? [] : ['a damaged index']),
      ...(runs.length > 0 ? [formatCount(runs.length, 'unfinished crawl')] : []),
    ],
    lock: () =>
      explained(dataDir, () =>
        isChosen ? lockSites(dataDir, [...names, ...runs.flatMap((run) => run.sites)]) : lockEverySite(dataDir),
      ),
    clear: async () => explained(dataDir, clear),
  };
}

/** Returns nothing for a damaged store, if that may go. */
function storedSites(dataDir: string, mayBeDamaged: boolean): Clearable['sites'] | undefined {
  try {
    const rows = peek(publishedFile(dataDir), PUBLISHED_MIGRATIONS, (select) => {
      if (mayBeDamaged && select<[string]>('quick_check', 'FROM pragma_quick_check LIMIT 1')[0]?.[0] !== 'ok')
        return null;
      return select<[string, number]>('site, (SELECT count(*) FROM documents WHERE site = r.site)', 'FROM last_runs r');
    });
    return rows === null ? undefined : (rows ?? []).map(([site, pages]) => ({ site, pages }));
  } catch (error) {
    if (mayBeDamaged && isDamage(error)) return undefined;
    throw error;
  }
}

function runsByFile(dataDir: string): Map<string, string> {
  const folder = join(dataDir, 'runs');
  const matches = (existsSync(folder) ? readdirSync(folder) : []).map((file) => RUN_FILE.exec(file));
  return new Map(matches.flatMap((match) => (match?.[1] ? [[join(folder, match[0]), match[1]]] : [])));
}

/** Rows go and the file stays, since a server may have it open. */
function forgetSites(dataDir: string, sites: string[]): void {
  const store = openPublishedStore(dataDir);
  const { db } = store;
  try {
    transaction(db, () => {
      for (const { id } of store.summaries(sites)) store.remove(id);
      for (const table of SITE_TABLES) {
        db.prepare(`DELETE FROM ${table} WHERE site IN (SELECT value FROM json_each(?))`).run(JSON.stringify(sites));
      }
      for (const index of ['names', 'words', 'link_texts']) {
        db.prepare(`INSERT INTO ${index} (${index}) VALUES (?)`).run(store.size(1) > 0 ? 'optimize' : 'delete-all');
      }
    });
    // Deleted text would stay in the free pages and in the log.
    db.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  } finally {
    store.close();
  }
}

function remove(file: string): void {
  rmSync(file, { force: true });
}

function explained<Result>(dataDir: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw asStoreError(error, dataDir);
  }
}
