import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { ExportedPage, PageSet } from '../../src/model/article.ts';
import { documentAt, SITE } from '../support/documents.ts';

/** Each key is a URL or a path on `SITE`, and each value the HTML of its article. */
export function pageSet(articles: Record<string, string>, fields: Partial<ExportedPage> = {}): PageSet {
  const pages = new Map(
    Object.entries(articles).map(([address, html]) => {
      const url = new URL(address, SITE).href;
      return [url, { ...documentAt(address, { url, content: url }), article: { html }, ...fields }];
    }),
  );
  return { urls: [...pages.keys()].sort(), page: (url) => pages.get(url)! };
}

/** The text of each file that is not hidden, by its path. */
export function filesIn(folder: string, root = folder): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return Object.entries(filesIn(path, root));
    const name = relative(root, path).replaceAll(sep, '/');
    return entry.isFile() && !entry.name.startsWith('.') ? [[name, readFileSync(path, 'utf8')] as const] : [];
  });
  return Object.fromEntries(entries);
}
