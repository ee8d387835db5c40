import type { PageDocument } from '../model/document.ts';
import { FILTERS, type Filters } from '../model/search.ts';
import { indexableText } from '../model/text.ts';
import type { Database } from './database.ts';

/** `names` holds titles and headings, `words` the whole text, and `link_texts` what other pages call a page. */
export type TextTable = 'names' | 'words' | 'link_texts';

/** Keeps the full-text tables in step with the documents, which it knows by their numbers. */
export interface TextWriter {
  add(number: number, document: PageDocument): void;
  putLinkTexts(number: number, texts: string[], filters: Filters): void;
  remove(number: number): void;
}

/** Asks the full-text tables. An expression is in the syntax of FTS5, and a page is its document's number. */
export interface TextReader {
  /** Up to `limit` pages, in no useful order. Fast however many match. */
  matching(table: TextTable, expression: string, limit: number): number[];
  /** The first `limit` pages that match, sorted by BM25. */
  ranked(table: TextTable, expression: string, limit: number): number[];
  /** The indexed word that is `word` or else the next after it. */
  wordFrom(word: string): string | undefined;
}

/** In the order of each table's columns. */
const WEIGHTS: Record<TextTable, string> = { names: '4, 1, 0', words: '10, 2, 1, 0.5, 0', link_texts: '1, 0' };

export function textWriter(db: Database): TextWriter {
  const insertNames = db.prepare('INSERT INTO names (rowid, title, headings, labels) VALUES (?, ?, ?, ?)');
  const insertWords = db.prepare(
    'INSERT INTO words (rowid, title, description, content, secondary, labels) VALUES (?, ?, ?, ?, ?, ?)',
  );
  const putLinkTexts = db.prepare('INSERT OR REPLACE INTO link_texts (rowid, text, labels) VALUES (?, ?, ?)');
  const deletions = Object.keys(WEIGHTS).map((table) => db.prepare(`DELETE FROM ${table} WHERE rowid = ?`));
  return {
    add(number, { site, lang, facets, title, headings, description, content, secondary = '' }) {
      const labels = labelsOf({ site, lang, version: facets.version }).join(' ');
      insertNames.run(number, ...[title, headings.join('\n')].map(indexableText), labels);
      insertWords.run(number, ...[title, description, content, secondary].map(indexableText), labels);
    },
    putLinkTexts(number, texts, filters) {
      putLinkTexts.run(number, indexableText(texts.join('\n')), labelsOf(filters).join(' '));
    },
    remove(number) {
      for (const deletion of deletions) deletion.run(number);
    },
  };
}

export function textReader(db: Database): TextReader {
  const pagesOf = (select: string, expression: string, limit: number): number[] => {
    // One value crosses into JavaScript many times faster than a row for each page.
    const { pages } = db.prepare(select).get(expression, limit) as { pages: string };
    return JSON.parse(pages) as number[];
  };
  const selectWord = db.prepare('SELECT term FROM occurrences WHERE term >= ? LIMIT 1');
  return {
    matching: (table, ...query) =>
      pagesOf(`SELECT json_group_array(page) AS pages FROM (SELECT rowid AS page FROM ${table}(?) LIMIT ?)`, ...query),
    ranked: (table, ...query) =>
      pagesOf(
        `SELECT json_group_array(page ORDER BY score, page) AS pages
         FROM (SELECT rowid AS page, bm25(${table}, ${WEIGHTS[table]}) AS score FROM ${table}(?) LIMIT ?)`,
        ...query,
      ),
    wordFrom: (word) => (selectWord.get(word) as { term: string } | undefined)?.term,
  };
}

/** Narrows an expression to the pages that pass the filters. */
export function filtered(expression: string, filters: Filters): string {
  return [`(${expression})`, ...labelsOf(filters).map((label) => `labels: "${label}"`)].join(' AND ');
}

/**
 * A filter's value as one token, so that filtering is a part of matching and reads no document.
 * It starts with a private-use character, which no word of a query holds.
 */
function labelsOf(filters: Filters): string[] {
  return FILTERS.flatMap((name, index) => {
    const value = filters[name];
    return value ? [`\ue000${index}${Buffer.from(value).toString('hex')}`] : [];
  });
}
