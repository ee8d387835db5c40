import { existsSync } from 'node:fs';
import type { CrawlState } from '../model/crawl-state.ts';
import { type DocumentSummary, type PageDocument, textLengthOf } from '../model/document.ts';
import type { FilterName } from '../model/search.ts';
import { cleanText } from '../model/text.ts';
import { prepareDataDir } from './data-dir.ts';
import { closeDatabase, type Database, openDatabase } from './database.ts';
import { textWriter } from './full-text.ts';
import { HintTable } from './hint-table.ts';
import { pack, unpack } from './packed.ts';
import { PUBLISHED_MIGRATIONS, publishedFile } from './published-schema.ts';

/** What the accepted plans have left: the documents and their full-text index. Write inside a transaction. */
export interface PublishedStore {
  readonly db: Database;
  readonly hints: HintTable;
  /** In the order of their URLs, read one at a time. */
  documents(sites?: string[]): Iterable<PageDocument>;
  document(id: string): PageDocument | undefined;
  summaries(sites: string[]): DocumentSummary[];
  crawlState(id: string): CrawlState | undefined;
  /** It goes when its document is replaced or removed. */
  putCrawlState(id: string, state: CrawlState): void;
  /** By the number that the full-text tables know it by. */
  numbered(number: number): PageDocument | undefined;
  /** The language of each of a site's documents, repeats included. */
  languages(site: string): string[];
  /** The site of a document at that origin, if there is one. */
  siteAt(origin: string): string | undefined;
  /** The number of documents, counted no further than `most`. */
  size(most: number): number;
  /** Each combination of site, language and version that some document has. */
  filterValues(): FilterRow[];
  /** The hints of the document that it replaces stay. */
  put(document: PageDocument): void;
  remove(id: string): void;
  close(): void;
}

type FilterRow = Record<FilterName, string | null>;
type LongField = 'headings' | 'sections' | 'content' | 'secondary';
type Body = Pick<PageDocument, Exclude<LongField, 'secondary'>> & { secondary: string | null };
type Row = Omit<PageDocument, LongField | 'facets'> & { facets: string; body: Uint8Array };

/** A row of the cache takes a few kB. In SQLite's usual pages of 4 kB, up to half of the room would stay empty. */
const PAGE_BYTES = 16_384;
/** SQLite's usual 2 MB would hold too few such pages for the indexes of a large site. */
const CACHED_PAGES = 1000;
/** The columns that have the same name in `Row`. */
const FIELDS = 'id, site, url, title, description, lang, facets, hash, body';
const COLUMNS = `${FIELDS}, text_hash AS textHash`;
const OF_SITES = '(:sites IS NULL OR site IN (SELECT value FROM json_each(:sites)))';

export function hasPublishedStore(dataDir: string): boolean {
  return existsSync(publishedFile(dataDir));
}

export function openPublishedStore(dataDir: string): PublishedStore {
  prepareDataDir(dataDir);
  const db = openDatabase(publishedFile(dataDir), PUBLISHED_MIGRATIONS, PAGE_BYTES);
  try {
    return storeOver(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

function storeOver(db: Database): PublishedStore {
  db.exec(`PRAGMA cache_size = ${CACHED_PAGES}`);
  const selectOne = db.prepare(`SELECT ${COLUMNS} FROM documents WHERE id = ?`);
  const selectNumbered = db.prepare(`SELECT ${COLUMNS} FROM documents WHERE number = ?`);
  const selectNumber = db.prepare('SELECT number FROM documents WHERE id = ?');
  const selectSummaries = db.prepare(
    `SELECT id, site, url, hash, text_hash AS textHash, text_length AS textLength FROM documents WHERE ${OF_SITES}`,
  );
  const insertDocument = db.prepare(
    `INSERT INTO documents (${FIELDS}, text_hash, text_length)
     VALUES (${FIELDS.replace(/\w+/g, ':$&')}, :textHash, :textLength)`,
  );
  const deleteDocument = db.prepare('DELETE FROM documents WHERE number = ?');
  const selectState = db.prepare('SELECT state FROM documents JOIN crawl_states USING (number) WHERE id = ?');
  const putState = db.prepare('INSERT OR REPLACE INTO crawl_states SELECT number, ? FROM documents WHERE id = ?');
  const text = textWriter(db);

  const hints = new HintTable(db, text);

  function removeDocument(id: string): void {
    const held = selectNumber.get(id) as { number: number } | undefined;
    if (!held) return;
    text.remove(held.number);
    deleteDocument.run(held.number);
  }

  return {
    db,
    hints,
    *documents(sites) {
      // Prepared for each walk, since a statement has one cursor.
      const select = db.prepare(`SELECT ${COLUMNS} FROM documents WHERE ${OF_SITES} ORDER BY url`);
      for (const row of select.iterate({ sites: sites ? JSON.stringify(sites) : null })) yield fromRow(row as Row);
    },
    document(id) {
      const row = selectOne.get(id) as Row | undefined;
      return row && fromRow(row);
    },
    summaries: (sites) => selectSummaries.all({ sites: JSON.stringify(sites) }) as DocumentSummary[],
    crawlState(id) {
      const row = selectState.get(id) as { state: string } | undefined;
      return row && (JSON.parse(row.state) as CrawlState);
    },
    putCrawlState: (id, state) => void putState.run(JSON.stringify(state), id),
    numbered(number) {
      const row = selectNumbered.get(number) as Row | undefined;
      return row && fromRow(row);
    },
    languages: (site) =>
      (db.prepare('SELECT lang FROM documents WHERE site = ?').all(site) as { lang: string }[]).map(({ lang }) => lang),
    siteAt(origin) {
      const select = db.prepare("SELECT site FROM documents WHERE url >= ?1 || '/' AND url < ?1 || '0' LIMIT 1");
      return (select.get(origin) as { site: string } | undefined)?.site;
    },
    size: (most) =>
      (db.prepare('SELECT count(*) AS size FROM (SELECT 1 FROM documents LIMIT ?)').get(most) as { size: number }).size,
    filterValues: () =>
      db.prepare(`SELECT DISTINCT site, lang, facets ->> 'version' AS version FROM documents`).all() as FilterRow[],
    put(document) {
      removeDocument(document.id);
      const { lastInsertRowid } = insertDocument.run({ ...toRow(document), textLength: textLengthOf(document) });
      text.add(Number(lastInsertRowid), document);
      hints.reindex(document.id);
    },
    remove(id) {
      removeDocument(id);
      hints.remove(id);
    },
    close: () => closeDatabase(db),
  };
}

function toRow(document: PageDocument): Row {
  return {
    id: document.id,
    site: document.site,
    url: document.url,
    title: cleanText(document.title),
    description: cleanText(document.description),
    lang: cleanText(document.lang),
    body: pack({
      headings: document.headings,
      sections: document.sections,
      content: cleanText(document.content),
      secondary: document.secondary === undefined ? null : cleanText(document.secondary),
    } satisfies Body),
    facets: JSON.stringify(document.facets),
    hash: document.hash,
    textHash: document.textHash,
  };
}

function fromRow({ body, facets, hash, textHash, ...row }: Row): PageDocument {
  const { headings, content, sections, secondary } = unpack(body) as Body;
  return {
    ...row,
    headings,
    content,
    sections,
    facets: JSON.parse(facets) as Record<string, string>,
    hash,
    textHash,
    ...(secondary !== null && { secondary }),
  };
}
