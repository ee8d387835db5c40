import { accessSync, constants, existsSync, lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';

// Checks before a long crawl that an output can be written. Paths are absolute, and nothing is created.

export function obstacleToFile(path: string): string | undefined {
  // The file is written under another name and moved into place, which would replace a link or a device.
  if (existsSync(path) && !lstatSync(path).isFile()) return 'it is not a regular file';
  return obstacleToFolder(dirname(path));
}

export function obstacleToFolder(path: string): string | undefined {
  let folder = path;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) return `${folder} is not a folder`;
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch {
    return `${folder} is not writable`;
  }
}
