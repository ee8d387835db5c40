import { createWriteStream, mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { locateProgram, prefixOf } from './locate-program.mjs';
import { run } from './run.mjs';

/**
 * One way to get a program.
 * @typedef {object} Installer
 * @property {string} from Completes "Installing NAME from …".
 * @property {() => boolean} usable
 * @property {(name: string) => unknown} install May return a promise.
 */

export function canUseApt() {
  return process.getuid?.() === 0 && locateProgram('apt-get') !== undefined;
}

/**
 * @param {string} packageName
 * @returns {Installer}
 */
export function apt(packageName) {
  return {
    from: 'apt',
    usable: canUseApt,
    install() {
      const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
      run('apt-get', ['update', '-qq'], { env });
      run('apt-get', ['install', '-qq', '--yes', '--no-install-recommends', packageName], { env });
    },
  };
}

/**
 * @param {string} packageName
 * @returns {Installer}
 */
export function condaForge(packageName) {
  const flags = ['--yes', '--quiet', '--override-channels', '--channel', 'conda-forge'];
  return {
    from: 'conda-forge',
    usable: () => locateProgram('micromamba') !== undefined,
    install: (name) => run('micromamba', ['create', ...flags, '--prefix', prefixOf(name), packageName]),
  };
}

/**
 * @param {string} formula
 * @returns {Installer}
 */
export function homebrew(formula) {
  return {
    from: 'Homebrew',
    usable: () => locateProgram('brew') !== undefined,
    install: () => run('brew', ['install', formula]),
  };
}

/**
 * The file appears only once it is whole, so a broken download is never taken for the program.
 * @param {string} url
 * @param {string} path
 */
export async function downloadExecutable(url, path) {
  const response = await fetch(url).catch((error) => {
    throw new Error(`${url} could not be reached: ${error.cause?.message ?? error.message}.`);
  });
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}.`);

  mkdirSync(dirname(path), { recursive: true });
  await pipeline(response.body, createWriteStream(`${path}.partial`, { mode: 0o755 }));
  renameSync(`${path}.partial`, path);
}
