import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A digest of the names and contents of these files, and of all files in these folders.
 * @param {string} root
 * @param {string[]} paths Relative to `root`.
 */
export function hashFiles(root, paths) {
  const hash = createHash('sha256');
  /** @param {string} path */
  function add(path) {
    const absolute = join(root, path);
    if (statSync(absolute).isFile()) hash.update(`\0${path}\0`).update(readFileSync(absolute));
    else for (const name of readdirSync(absolute).sort()) add(join(path, name));
  }
  paths.forEach(add);
  return hash.digest('hex');
}
