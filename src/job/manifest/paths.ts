import { homedir } from 'node:os';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { mistakeAt, type Path } from './manifest-error.ts';

export interface Folder {
  /** Relative paths resolve against it. */
  folder: string;
  /** For a manifest from somebody else: it reads and runs no file, and writes only inside `folder`. */
  confined?: boolean;
}

/** The absolute form of the path that stands at `at`. */
export function resolvePath(file: string, use: 'read' | 'write', at: Path, { folder, confined }: Folder): string {
  const absolute = resolve(folder, file.replace(/^~(?=[\\/])/, homedir));
  if (!confined) return absolute;
  if (use === 'read') throw mistakeAt(at, 'names a file, which this job may not use');
  const inside = relative(folder, absolute);
  if (isAbsolute(inside) || inside.split(sep)[0] === '..') throw mistakeAt(at, "must stay inside the job's folder");
  return absolute;
}
