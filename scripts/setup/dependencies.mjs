import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';
import { run, say } from './run.mjs';

export function ensureDependencies() {
  if (matchesLockfile(ROOT)) return;
  say('Installing packages');
  // npm is a batch file on Windows, which only a shell can start.
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    shell: process.platform === 'win32',
  });
}

/**
 * Compares with what is installed, not with a stamp, so that a developer's own `npm install` is not done over.
 * @param {string} root
 */
export function matchesLockfile(root) {
  // npm writes this file last: without it, an install was cut short.
  if (!existsSync(join(root, 'node_modules', '.package-lock.json'))) return false;

  /** @type {Record<string, { version: string, optional?: boolean }>} */
  const locked = readJson(join(root, 'package-lock.json')).packages;
  return Object.entries(locked).every(([folder, { version, optional }]) => {
    if (folder === '') return true;
    const manifest = join(root, folder, 'package.json');
    return existsSync(manifest) ? readJson(manifest).version === version : optional === true;
  });
}

/** @param {string} path */
function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'));
}
