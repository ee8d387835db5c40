import { accessSync, constants, existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { quote, usageError } from '../job/usage-error.ts';

/** Finds out before a long crawl what would otherwise show after it. It creates and changes nothing. */
export function assertWritableFile(file: string, flag: string): void {
  const obstacle = obstacleTo(resolve(file));
  if (obstacle !== undefined) throw usageError(`${flag} cannot write ${quote(file)}: ${obstacle}.`);
}

function obstacleTo(path: string): string | undefined {
  // The file is written under another name and moved into place, which would replace a link or a device.
  if (existsSync(path) && !lstatSync(path).isFile()) return 'it is not a regular file';

  let folder = dirname(path);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) return `${folder} is not a folder`;
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch {
    return `${folder} is not writable`;
  }
}
