import { spawnSync } from 'node:child_process';
import { basename } from 'node:path';
import { ROOT } from './paths.mjs';

/**
 * Runs one step of the set-up and throws if it fails. All output goes to stderr, since stdout is for results.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  const { error, status, signal } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options });
  if (status === 0) return;
  const step = [basename(command), ...args].join(' ');
  throw new Error(`\`${step}\` failed: ${error?.message ?? signal ?? `exit code ${status}`}.`);
}

/** @param {string} message */
export function say(message) {
  console.error(`[set-up] ${message}`);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
