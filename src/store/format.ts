import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { RenderCrawlError } from '../model/errors.ts';

/** SQLite's `application_id` in every database of ours: "rcrl" in ASCII. */
export const APPLICATION_ID = 0x7263726c;

const APPLICATION_ID_OFFSET = 68;

/** What a database says about itself. Its version is the number of migrations that it has run. */
export type Stamp = [applicationId: number, version: number, tables: number];

export const STAMP_COLUMNS = 'application_id, user_version, (SELECT count(*) FROM sqlite_schema)';
export const STAMP_SOURCE = 'FROM pragma_application_id, pragma_user_version';

/** The version of a database that these migrations can bring up to date, 0 if it is empty. Throws for any other. */
export function usableVersion(
  file: string,
  [applicationId, version, tables]: Stamp,
  migrations: readonly string[],
): number {
  if (version > migrations.length && applicationId === APPLICATION_ID) {
    throw new RenderCrawlError(
      'store',
      `${file} was written by a newer version of render-crawl. Upgrade, or choose another --data-dir.`,
    );
  }
  if (applicationId === APPLICATION_ID || (applicationId === 0 && version === 0 && tables === 0)) return version;
  throw new RenderCrawlError('store', `${file} is a database of another program. Choose another --data-dir.`);
}

/** Reads the header alone, so the file need not be a database. This process must not have it open as one. */
export function isMarkedAsOurs(file: string): boolean {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const [descriptor, mark] = [openSync(file, 'r'), Buffer.alloc(4)];
  try {
    readSync(descriptor, mark, { position: APPLICATION_ID_OFFSET });
    return mark.readUInt32BE() === APPLICATION_ID;
  } finally {
    closeSync(descriptor);
  }
}
