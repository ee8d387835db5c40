import { posix } from 'node:path';
import type { ImageFetcher } from '../image-fetcher.ts';
import { safeName, shortHash } from './file-names.ts';
import type { OutputFolder } from './output-folder.ts';

/**
 * Saves pictures into the subfolder `name`. `shown` gives each source a page that shows it, and the result gives it
 * its path. One that cannot be fetched now keeps the copy from an earlier run.
 */
export async function savePictures(
  shown: ReadonlyMap<string, string>,
  images: ImageFetcher,
  folder: OutputFolder,
  name: string,
): Promise<Map<string, string>> {
  const earlier = new Map([...folder.files].map((path) => [posix.parse(path).name, posix.extname(path)]));
  const paths = new Map<string, string>();
  const saving = [...shown].map(async ([source, pageUrl]) => {
    const image = await images.fetch(source, pageUrl);
    const stem = stemOf(source);
    const extension = image ? `.${image.extension}` : earlier.get(stem);
    const path = extension === undefined ? undefined : folder.claim([name], stem + extension);
    if (path === undefined) return;
    if (image) folder.write(path, image.bytes);
    paths.set(source, path);
  });
  // None may still be writing when a failure is reported.
  await Promise.allSettled(saving);
  await Promise.all(saving);
  return paths;
}

function stemOf(source: string): string {
  const name = source.startsWith('data:') ? '' : posix.parse(new URL(source).pathname).name;
  return `${safeName(name.slice(0, 40)) || 'image'}-${shortHash(source, 12)}`;
}
