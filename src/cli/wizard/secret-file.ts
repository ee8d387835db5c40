import { spawnSync } from 'node:child_process';
import { appendFileSync, chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../job/usage-error.ts';
import { appendLine } from './append-line.ts';

const PRIVATE = 0o600;

export function saveSecret(folder: string, name: string, value: string): void {
  const file = join(folder, '.env');
  appendFileSync(file, '', { mode: PRIVATE });
  chmodSync(file, PRIVATE);
  appendLine(file, `${name}=${quoted(value)}`);
}

export function assertCanSaveSecret(folder: string, name: string): void {
  const file = join(folder, '.env');
  if (existsSync(file) && !statSync(file).isFile()) {
    throw usageError(`.env is not a file here; set ${name} in the environment and run the wizard again.`);
  }
}

/** Within single quotes nothing has a meaning. */
function quoted(value: string): string {
  if (!value.includes("'")) return `'${value}'`;
  return `"${value.replace(/["\\]/g, '\\$&').split('${').join('$${')}"`;
}

/** What git would do with a `.env` in the folder. Outside a repository, or without git, it is `safe`. */
export function exposureToGit(folder: string): 'safe' | 'unignored' | 'tracked' {
  const git = (...args: string[]): number | null => spawnSync('git', args, { cwd: folder, stdio: 'ignore' }).status;
  if (git('ls-files', '--error-unmatch', '.env') === 0) return 'tracked';
  return git('check-ignore', '--quiet', '.env') === 1 ? 'unignored' : 'safe';
}
