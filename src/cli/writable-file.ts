import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { quote, usageError } from '../job/usage-error.ts';

/** Finds out before a long crawl what would otherwise show after it. It creates and changes nothing. */
export function assertWritableFile(file: string, flag: string): void {
  const obstacle = obstacleTo(resolve(file));
  if (obstacle !== undefined) throw usageError(`${flag} cannot write ${quote(file)}: ${obstacle}.`);
}

function obstacleTo(path: string): string | undefined {
  const folder = dirname(path);
  if (!isFolder(folder)) return 'its folder does not exist';
  if (isFolder(path)) return 'it is a folder';
  try {
    accessSync(existsSync(path) ? path : folder, constants.W_OK);
    return undefined;
  } catch {
    return 'it is read-only';
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
