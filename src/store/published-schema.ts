/** Append only: a database's version is the number of these that it has run. */
export const PUBLISHED_MIGRATIONS: readonly string[] = [
  `
  -- The long columns come last, so that a listing never reads them.
  CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,
    url TEXT NOT NULL,
    hash TEXT NOT NULL,
    textHash TEXT NOT NULL,
    textLength INTEGER NOT NULL,
    lang TEXT NOT NULL,
    facets TEXT NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    headings TEXT NOT NULL,
    sections TEXT NOT NULL,
    content TEXT NOT NULL
  );
  CREATE INDEX documents_by_url ON documents (url);

  -- Holds no second copy of the text. Its rowid is the document's number.
  CREATE VIRTUAL TABLE words USING fts5 (
    title, headings, description, content,
    content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
  );

  CREATE TABLE pages (
    site TEXT NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL,
    found_on TEXT,
    path TEXT,
    links BLOB,
    memo BLOB,
    reading BLOB,
    PRIMARY KEY (site, key)
  );

  -- How made-up routes were rendered.
  CREATE TABLE probes (site TEXT NOT NULL, key TEXT NOT NULL, memo BLOB, reading BLOB, PRIMARY KEY (site, key));
  `,
];
