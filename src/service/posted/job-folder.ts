import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ServiceError } from '../service-error.ts';

/** The only place that a job writes to. No store, no lock and no other job is below it. */
export function jobFolder(dataDir: string, jobId: string): string {
  return join(dataDir, 'jobs', jobId);
}

/** A job cannot make a symbolic link, but one that is there would lead its files out of the folder. */
export async function refuseLinks(path: string): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats?.isSymbolicLink())
    throw new ServiceError('conflict', `${path} is a symbolic link, which a job may not write to.`);
  if (!stats?.isDirectory()) return;
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (!entry.isFile()) await refuseLinks(join(path, entry.name));
  }
}
