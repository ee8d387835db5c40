import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { RenderCrawlError } from '../model/errors.ts';
import { flatDocument } from '../store/flat-document.ts';
import { hasPublishedStore, openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { asStoreError } from '../store/store-error.ts';

/** Writes the published documents of those sites, one line a page, and returns how many there are. */
export async function writeJsonl(file: string, dataDir: string, sites: string[]): Promise<number> {
  let store: PublishedStore | undefined;
  let count = 0;

  function* lines(): Generator<string> {
    for (const document of store?.documents(sites) ?? []) {
      count += 1;
      yield `${JSON.stringify(flatDocument(document))}\n`;
    }
  }

  try {
    if (hasPublishedStore(dataDir)) store = openPublishedStore(dataDir);
    await replaceFile(file, lines()).catch((error: unknown) => {
      throw asWriteError(error, file);
    });
    return count;
  } catch (error) {
    throw asStoreError(error, dataDir);
  } finally {
    store?.close();
  }
}

/** A reader sees the old file or the whole new one, never a part. */
async function replaceFile(file: string, chunks: Iterable<string>): Promise<void> {
  const draft = `${file}.${randomUUID()}.tmp`;
  await mkdir(dirname(file), { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(draft, { highWaterMark: 1024 * 1024 }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

function asWriteError(error: unknown, file: string): unknown {
  if (!(error instanceof Error && 'syscall' in error && 'code' in error)) return error;
  const message = `Cannot write ${file} (${String(error.code)}). Check the path, its permissions and the free space.`;
  return new RenderCrawlError('usage', message, { cause: error });
}
