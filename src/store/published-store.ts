import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DocumentSummary, PageDocument, Section } from '../model/document.ts';
import { prepareDataDir } from './data-dir.ts';
import { type Database, openDatabase } from './database.ts';
import { PUBLISHED_MIGRATIONS } from './published-schema.ts';
import { cleanText, indexableText } from './text.ts';

/** What the accepted plans have left: the documents and their full-text index. Write inside a transaction. */
export interface PublishedStore {
  readonly db: Database;
  /** In the order of their URLs, read one at a time. */
  documents(sites?: string[]): Iterable<PageDocument>;
  document(id: string): PageDocument | undefined;
  summaries(sites: string[]): DocumentSummary[];
  /** The ids of the documents that match an FTS5 expression, best first. */
  matching(expression: string, options: { site?: string; limit: number }): string[];
  put(document: PageDocument): void;
  remove(id: string): void;
  close(): void;
}

type JsonColumn = 'headings' | 'sections' | 'facets';
type Row = Omit<PageDocument, JsonColumn> & Record<JsonColumn, string>;

const FILE = 'index.db';
const COLUMNS = 'id, site, url, title, description, lang, headings, content, sections, facets, hash, textHash';
const OF_SITES = '(:sites IS NULL OR site IN (SELECT value FROM json_each(:sites)))';

export function hasPublishedStore(dataDir: string): boolean {
  return existsSync(join(dataDir, FILE));
}

export function openPublishedStore(dataDir: string): PublishedStore {
  prepareDataDir(dataDir);
  const db = openDatabase(join(dataDir, FILE), PUBLISHED_MIGRATIONS);
  try {
    return storeOver(db);
  } catch (error) {
    db.close();
    throw error;
  }
}

function storeOver(db: Database): PublishedStore {
  const selectOne = db.prepare(`SELECT ${COLUMNS} FROM documents WHERE id = ?`);
  const selectNumber = db.prepare('SELECT number FROM documents WHERE id = ?');
  const selectSummaries = db.prepare(
    `SELECT id, site, url, hash, textHash, textLength FROM documents WHERE ${OF_SITES}`,
  );
  const selectMatching = db.prepare(`
    SELECT id FROM words JOIN documents ON number = words.rowid
    WHERE words MATCH :expression AND (:site IS NULL OR site = :site)
    ORDER BY bm25(words, 10, 4, 2, 1), url LIMIT :limit`);
  const insertDocument = db.prepare(
    `INSERT INTO documents (${COLUMNS}, textLength) VALUES (${COLUMNS.replace(/\w+/g, ':$&')}, :textLength)`,
  );
  const insertWords = db.prepare(
    'INSERT INTO words (rowid, title, headings, description, content) VALUES (?, ?, ?, ?, ?)',
  );
  const deleteDocument = db.prepare('DELETE FROM documents WHERE number = ?');
  const deleteWords = db.prepare('DELETE FROM words WHERE rowid = ?');

  function remove(id: string): void {
    const held = selectNumber.get(id) as { number: number } | undefined;
    if (!held) return;
    deleteWords.run(held.number);
    deleteDocument.run(held.number);
  }

  return {
    db,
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
    matching: (expression, { site = null, limit }) =>
      selectMatching.all({ expression, site, limit }).map((row: { id: string }) => row.id),
    put(document) {
      const { id, title, headings, description, content } = document;
      remove(id);
      const { lastInsertRowid } = insertDocument.run({ ...toRow(document), textLength: content.length });
      insertWords.run(lastInsertRowid, ...[title, headings.join('\n'), description, content].map(indexableText));
    },
    remove,
    close() {
      if (db.isOpen) db.close();
    },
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
    headings: JSON.stringify(document.headings),
    content: cleanText(document.content),
    sections: JSON.stringify(document.sections),
    facets: JSON.stringify(document.facets),
    hash: document.hash,
    textHash: document.textHash,
  };
}

function fromRow(row: Row): PageDocument {
  return {
    ...row,
    headings: JSON.parse(row.headings) as string[],
    sections: JSON.parse(row.sections) as Section[],
    facets: JSON.parse(row.facets) as Record<string, string>,
  };
}
