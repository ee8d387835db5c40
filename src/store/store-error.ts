import { join, sep } from 'node:path';
import { RenderCrawlError } from '../model/errors.ts';

interface Cause {
  /** SQLite's primary result codes and the system's error codes. */
  codes: readonly (number | string)[];
  explain(dataDir: string): string;
}

const SQLITE = { perm: 3, busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 };

/** The driver's `all` and `iterate` throw SQLite's message without its code. */
const CODE_OF_MESSAGE = new Map([
  ['database or disk is full', SQLITE.full],
  ['database disk image is malformed', SQLITE.corrupt],
  ['file is not a database', SQLITE.notADatabase],
  ['disk I/O error', SQLITE.io],
]);

const DAMAGE = [SQLITE.corrupt, SQLITE.notADatabase];

const CAUSES: readonly Cause[] = [
  {
    codes: [SQLITE.full, 'ENOSPC', 'EDQUOT'],
    explain: (dir) => `The disk that holds ${dir} is full. Free some space, then run again with --resume.`,
  },
  {
    codes: DAMAGE,
    explain: (dir) =>
      `The store in ${dir} is damaged. Run "render-crawl clear" or choose another --data-dir; a crawl rebuilds it.`,
  },
  {
    codes: [SQLITE.perm, SQLITE.readOnly, SQLITE.cannotOpen, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'EISDIR'],
    explain: (dir) => `Cannot write to ${dir}. Make it a folder that you may write to, or choose another --data-dir.`,
  },
  {
    codes: [SQLITE.io],
    explain: (dir) => `The disk that holds ${dir} is full or failing. Check it, or choose another --data-dir.`,
  },
  {
    codes: [SQLITE.busy],
    explain: (dir) => `Another process keeps the store in ${dir} busy. Let it end, or choose another --data-dir.`,
  },
];

/** Puts a fault of the data directory into words. Any other error comes back unchanged. */
export function asStoreError(error: unknown, dataDir: string): unknown {
  const code = sqliteCode(error) ?? systemCode(error, dataDir);
  const cause = CAUSES.find(({ codes }) => code !== undefined && codes.includes(code));
  return cause ? new RenderCrawlError('store', cause.explain(dataDir), { cause: error }) : error;
}

export function isBusy(error: unknown): boolean {
  return sqliteCode(error) === SQLITE.busy;
}

export function isDamage(error: unknown): boolean {
  return DAMAGE.includes(sqliteCode(error) ?? 0);
}

function sqliteCode(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  // An extended result code holds the primary one in its low byte.
  return 'errcode' in error ? Number(error.errcode) & 0xff : CODE_OF_MESSAGE.get(error.message);
}

/** Only for an error about the data directory or a folder above it: a browser or a socket can say EACCES too. */
function systemCode(error: unknown, dataDir: string): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code, path, syscall }: NodeJS.ErrnoException = error;
  const isOurs = path === undefined ? syscall === 'write' : isWithin(path, dataDir) || isWithin(dataDir, path);
  return isOurs ? code : undefined;
}

function isWithin(path: string, folder: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}
