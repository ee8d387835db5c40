import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Makes the data directory private to its user and invisible to git, since it may hold pages from behind a sign-in.
 * A folder that already holds files may be somebody's project, and stays as it is.
 */
export function prepareDataDir(dir: string): void {
  mkdirSync(dir, { recursive: true });
  if (readdirSync(dir).length > 0) return;
  try {
    chmodSync(dir, 0o700);
  } catch {
    // A mounted volume may be writable without being ours to change. The databases in it are private all the same.
  }
  writeFileSync(join(dir, '.gitignore'), '*\n');
}
