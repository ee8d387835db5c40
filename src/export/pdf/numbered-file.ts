import { randomUUID } from 'node:crypto';
import { link, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';

/**
 * Writes what `make` returns to the first free name of `book.pdf`, `book2.pdf` and so on, and returns that name.
 * The file appears whole or not at all, and two writers never take the same name.
 */
export async function writeNumberedFile(file: string, make: () => Promise<Uint8Array>): Promise<string> {
  const { dir, name, ext } = parse(file);
  const draft = join(dir, `.${randomUUID()}.tmp`);
  await mkdir(dirname(file), { recursive: true });
  try {
    // A folder that takes no file should say so before the long work, not after it.
    await writeFile(draft, '');
    await rm(draft);
    await writeFile(draft, await make());
    for (let number = 1; ; number += 1) {
      const candidate = join(dir, `${name}${number === 1 ? '' : number}${ext}`);
      if (await claim(draft, candidate)) return candidate;
    }
  } finally {
    await rm(draft, { force: true });
  }
}

async function claim(draft: string, file: string): Promise<boolean> {
  try {
    // Unlike a rename, a link fails where the name is taken. On a file system without links, an empty file holds it.
    await link(draft, file).catch(async () => {
      await writeFile(file, '', { flag: 'wx' });
      await rename(draft, file);
    });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
