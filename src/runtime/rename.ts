import { renameSync } from 'node:fs';

const HELD_OPEN = ['EPERM', 'EACCES', 'EBUSY'];
const PAUSES_MS = [10, 30, 100, 300, 600, 1000];

/** On Windows, a rename fails for as long as a virus scanner or an indexer has either file open. */
export function renameWhenFree(from: string, to: string): void {
  for (const pauseMs of process.platform === 'win32' ? PAUSES_MS : []) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!HELD_OPEN.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
  renameSync(from, to);
}
