import type { ExportedPage, PageSet } from '../model/article.ts';
import { flatDocument } from '../store/flat-document.ts';
import { replaceFile } from './replace-file.ts';
import { withStoredPages } from './stored-pages.ts';

/** One line a page: by default its document, as a search index gets it. */
export function* jsonLines(pages: PageSet, recordOf: (page: ExportedPage) => object = flatDocument): Generator<string> {
  for (const url of pages.urls) yield `${JSON.stringify(recordOf(pages.page(url)))}\n`;
}

/** Writes the published documents of those sites, and returns how many there are. */
export function writeJsonl(file: string, dataDir: string, sites: string[]): Promise<number> {
  return withStoredPages(dataDir, sites, async (pages) => {
    await replaceFile(file, jsonLines(pages));
    return pages.urls.length;
  });
}
