import { escapeHtml } from '../extract/article/markup.ts';
import type { Article, PageSet } from '../model/article.ts';
import type { PageDocument } from '../model/document.ts';
import { Articles } from '../store/articles.ts';
import { hasPublishedStore, openPublishedStore, type PublishedStore } from '../store/published-store.ts';
import { SitePages } from '../store/site-pages.ts';
import { asStoreError } from '../store/store-error.ts';

const OF_SITES = 'site IN (SELECT value FROM json_each(?))';
const NO_PAGES: PageSet = { urls: [], page: (url) => notStored(url) };

export function withStoredPages<Result>(
  dataDir: string,
  sites: string[],
  use: (pages: PageSet) => Promise<Result>,
): Promise<Result> {
  return hasPublishedStore(dataDir)
    ? withPublishedStore(dataDir, (store) => use(storedPages(store, sites)))
    : use(NO_PAGES);
}

/** Lends the store to `use`, as it was at one moment: a crawl may publish meanwhile. */
export async function withPublishedStore<Result>(
  dataDir: string,
  use: (store: PublishedStore) => Promise<Result>,
): Promise<Result> {
  let store: PublishedStore | undefined;
  try {
    store = openPublishedStore(dataDir);
    store.db.exec('BEGIN');
    return await use(store);
  } catch (error) {
    throw asStoreError(error, dataDir);
  } finally {
    store?.close();
  }
}

export function storedPages(store: PublishedStore, sites: string[]): PageSet {
  const pairs = (query: string): Map<string, string> => {
    const rows = store.db.prepare(query).all(JSON.stringify(sites)) as { name: string; value: string }[];
    return new Map(rows.map(({ name, value }) => [name, value]));
  };
  const ids = pairs(`SELECT url AS name, id AS value FROM documents WHERE ${OF_SITES} ORDER BY url`);
  const articles = new Articles(store.db);
  const sitePages = new SitePages(store.db);
  let keys: Map<string, string> | undefined;
  return {
    urls: [...ids.keys()],
    aliases: pairs(`SELECT key AS name, target AS value FROM pages WHERE ${OF_SITES} AND target IS NOT NULL`),
    page(url) {
      const document = store.document(ids.get(url) ?? '') ?? notStored(url);
      return { ...document, article: articles.get(document.id) ?? articleOfText(document) };
    },
    links(url) {
      keys ??= pairs(`SELECT document AS name, key AS value FROM pages WHERE ${OF_SITES} AND target IS NULL`);
      const key = keys.get(ids.get(url) ?? '') ?? '';
      return sites.flatMap((site) => sitePages.links(site, key) ?? []);
    },
  };
}

/** The article for a document that was stored without one. */
function articleOfText({ content }: PageDocument): Article {
  return { html: escapeHtml(content).replace(/.+\n?/g, (line) => `<p>${line.trim()}</p>`) };
}

function notStored(url: string): never {
  throw new Error(`${url} is not among the pages`);
}
