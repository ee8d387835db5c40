import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CACHE } from './paths.mjs';

/**
 * The folder into which the set-up installs a program.
 * @param {string} name
 */
export function prefixOf(name) {
  return join(CACHE, 'programs', name);
}

/** @param {string} name */
export function executableName(name) {
  return process.platform === 'win32' ? `${name}.exe` : name;
}

/**
 * Finds a program through its variable (`MEILISEARCH_BIN` for meilisearch), on PATH or in the set-up's cache.
 * @param {string} name
 * @returns {string | undefined}
 */
export function locateProgram(name) {
  const named = process.env[`${name.toUpperCase().replaceAll('-', '_')}_BIN`];
  if (named) return named;

  const onPath = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  // Conda packages for Windows keep their programs in Library/bin.
  const cached = [join(prefixOf(name), 'bin'), join(prefixOf(name), 'Library', 'bin')];
  return [...onPath, ...cached].map((folder) => join(folder, executableName(name))).find(isExecutable);
}

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
