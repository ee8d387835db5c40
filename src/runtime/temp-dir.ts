import { appendFileSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tryLockFile } from './file-lock.ts';

const PREFIX = 'render-crawl-';
/** Locked while the folder is in use. Unlike a process id, a lock is never reused and holds across containers. */
const LOCK_FILE = 'render-crawl.lock';
/** Marks the folder as one to sweep, and lists the folders that it has adopted, one name a line. */
const MARKER_FILE = 'render-crawl.adopted';

export interface TempDir {
  readonly path: string;
  /** Names another folder in the system's temporary directory, such as a library's, to be swept along with this one. */
  adopt(name: string): void;
  /** Removes the folder, but none that it has adopted. The exit of the process does so too. */
  close(): void;
}

const open = new Set<TempDir>();

/** A private temporary folder. If this process is killed, the next one to create such a folder removes it. */
export function createTempDir(purpose: string): TempDir {
  const root = tmpdir();
  sweep(root);
  const path = mkdtempSync(join(root, `${PREFIX}${purpose}-`));
  const lock = tryLockFile(join(path, LOCK_FILE));
  // Written second, so that no sweep sees a marked folder that is not locked yet.
  writeFileSync(join(path, MARKER_FILE), '');

  const dir: TempDir = {
    path,
    adopt: (name) => appendFileSync(join(path, MARKER_FILE), `${name}\n`),
    close() {
      if (!open.delete(dir)) return;
      if (open.size === 0) process.off('exit', closeAll);
      lock?.release();
      bestEffort(() => remove(path));
    },
  };
  if (open.size === 0) process.on('exit', closeAll);
  open.add(dir);
  return dir;
}

function closeAll(): void {
  for (const dir of open) dir.close();
}

function sweep(root: string): void {
  bestEffort(() => {
    const names = readdirSync(root);
    for (const name of names) if (name.startsWith(PREFIX)) bestEffort(() => removeIfAbandoned(root, name, names));
  });
}

function removeIfAbandoned(root: string, name: string, siblings: string[]): void {
  const path = join(root, name);
  const [marker, lockFile] = [join(path, MARKER_FILE), join(path, LOCK_FILE)];
  if (!isOwn(path, 'isDirectory') || !isOwn(marker, 'isFile') || !isOwn(lockFile, 'isFile')) return;
  const lock = tryLockFile(lockFile);
  if (!lock) return;
  lock.release();

  // Matched against the listing, so that no line can lead out of the temporary directory.
  const adopted = new Set(readFileSync(marker, 'utf8').split('\n'));
  for (const sibling of siblings) {
    if (adopted.has(sibling) && isOwn(join(root, sibling), 'isDirectory')) remove(join(root, sibling));
  }
  remove(path);
}

/** Whether it belongs to this user and is no symbolic link. Windows has no user ids, but a directory for each user. */
function isOwn(path: string, kind: 'isDirectory' | 'isFile'): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats[kind]() && stats.uid === (process.geteuid?.() ?? stats.uid);
}

/** Windows keeps a database until the process that opened it ends. The marks go last, so that such a folder is swept later. */
function remove(path: string): void {
  const patiently = { recursive: true, force: true, maxRetries: 3 };
  const contents = readdirSync(path).filter((name) => name !== LOCK_FILE && name !== MARKER_FILE);
  for (const name of contents) rmSync(join(path, name), patiently);
  rmSync(path, patiently);
}

function bestEffort(tidy: () => void): void {
  try {
    tidy();
  } catch {
    // Another run may be removing the same folder, and one that stays is no reason to fail this run.
  }
}
