import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { RenderCrawlError } from '../model/errors.ts';
import { renameWhenFree } from '../runtime/rename.ts';

/** A reader sees the old file or the whole new one, never a part. */
export async function replaceFile(
  file: string,
  chunks: Iterable<string | Uint8Array>,
  signal?: AbortSignal,
): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(chunks, createWriteStream(draft, { highWaterMark: 1024 * 1024 }), { signal });
    renameWhenFree(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw asWriteError(error, file);
  }
}

/** Puts a fault of the file system into words. Any other error comes back unchanged. */
export function asWriteError(error: unknown, file: string): unknown {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  const message = `Cannot write ${file} (${String(error.code)}). Check the path, its permissions and the free space, and that no other program has the file open.`;
  return new RenderCrawlError('usage', message, { cause: error });
}
