import { join } from 'node:path';

export function publishedFile(dataDir: string): string {
  return join(dataDir, 'index.db');
}

/**
 * Append only: a database's version is the number of these that it has run. A BLOB is JSON packed by `pack`, or by
 * `packReading`. `cache` only spares work, so a migration may just empty it.
 */
export const PUBLISHED_MIGRATIONS: readonly string[] = [
  `
  -- The long columns come last, so that a listing never reads them.
  CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,
    url TEXT NOT NULL,
    hash TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    text_length INTEGER NOT NULL,
    lang TEXT NOT NULL,
    facets TEXT NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    headings TEXT NOT NULL,
    sections TEXT NOT NULL,
    content TEXT NOT NULL
  );
  CREATE INDEX documents_by_url ON documents (url);
  CREATE INDEX documents_by_filters ON documents (site, lang, facets ->> 'version');

  -- What exports are made of. Neither a listing nor a search reads it.
  CREATE TABLE articles (id TEXT PRIMARY KEY, hash TEXT NOT NULL, article BLOB NOT NULL);
  CREATE TRIGGER article_goes AFTER DELETE ON documents BEGIN DELETE FROM articles WHERE id = old.id; END;

  -- These hold no second copy of the text. A rowid is the document's number.
  -- Titles and headings have a table of their own, since a query for one column reads the postings of all.
  CREATE VIRTUAL TABLE names USING fts5 (title, headings, labels, content = '', contentless_delete = 1);
  CREATE VIRTUAL TABLE words USING fts5 (title, description, content, labels, content = '', contentless_delete = 1);
  CREATE VIRTUAL TABLE occurrences USING fts5vocab (words, instance);
  -- A larger buffer writes fewer segments, which leaves less to merge and fewer places to look a word up.
  INSERT INTO words (words, rank) VALUES ('hashsize', 16777216);

  -- Every URL of each site's last crawl, by the key that it is published under.
  CREATE TABLE pages (
    site TEXT NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    outcome TEXT NOT NULL, -- JSON.
    found_on TEXT,
    path TEXT, -- How it was loaded, if it was.
    document TEXT NOT NULL, -- The id that its document has, or would have.
    entrance TEXT, -- 'seed' or 'sitemap', if no link led the crawl to it.
    target TEXT, -- The key of the page that it redirects to or is a duplicate of.
    seen_links BLOB, -- Set where "links" also holds those that a page which was not read well may have.
    links BLOB,
    history BLOB, -- Set by a job that revisits, for a page that need not be due next time.
    memo BLOB,
    reading BLOB, -- Kept only for "history" or "memo" to bring back.
    PRIMARY KEY (site, key)
  );

  -- How made-up routes were rendered.
  CREATE TABLE probes (site TEXT NOT NULL, key TEXT NOT NULL, memo BLOB, reading BLOB, PRIMARY KEY (site, key));

  CREATE TABLE last_runs (
    site TEXT PRIMARY KEY,
    published_at TEXT NOT NULL,
    complete INTEGER NOT NULL,
    changes BLOB NOT NULL,
    waiting BLOB NOT NULL, -- The URLs that it did not get to.
    first_published_at TEXT NOT NULL
  );

  -- What each webhook has confirmed.
  CREATE TABLE delivered (
    receiver TEXT NOT NULL,
    id TEXT NOT NULL,
    site TEXT NOT NULL,
    url TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (receiver, id)
  );
  `,
  `
  -- What the next plan needs to know of each document, as JSON. A document of format 1 has none until it is read again.
  CREATE TABLE crawl_states (id TEXT PRIMARY KEY, state TEXT NOT NULL);
  CREATE TRIGGER crawl_state_goes AFTER DELETE ON documents BEGIN DELETE FROM crawl_states WHERE id = old.id; END;

  UPDATE pages SET links = seen_links WHERE seen_links IS NOT NULL;
  ALTER TABLE pages DROP COLUMN seen_links;

  -- "memo" is the page cache, and now holds the recrawl schedule too. No entry outlives the release that wrote it.
  UPDATE pages SET memo = NULL, reading = NULL;
  ALTER TABLE pages DROP COLUMN history;
  DELETE FROM probes;
  `,
  `
  ALTER TABLE documents ADD COLUMN secondary TEXT;

  -- A full-text table cannot gain a column, so it is made anew from the documents.
  DROP TABLE words;
  CREATE VIRTUAL TABLE words USING fts5 (
    title, description, content, secondary, labels, content = '', contentless_delete = 1
  );
  INSERT INTO words (words, rank) VALUES ('hashsize', 16777216);
  INSERT INTO words (rowid, title, description, content, labels)
  SELECT number, indexable(title), indexable(description), indexable(content), concat_ws(
    ' ',
    char(0xe000) || '0' || nullif(hex(site), ''),
    char(0xe000) || '1' || nullif(hex(lang), ''),
    char(0xe000) || '2' || nullif(hex(facets ->> 'version'), '')
  ) FROM documents;
  `,
  `
  -- "body" packs the four long fields of a document.
  ALTER TABLE documents ADD COLUMN body BLOB;
  UPDATE documents SET headings = '', sections = '', content = '', secondary = NULL, body = pack_json(json_object(
    'headings', json(headings), 'sections', json(sections), 'content', content, 'secondary', secondary
  ));
  ALTER TABLE documents DROP COLUMN headings;
  ALTER TABLE documents DROP COLUMN sections;
  ALTER TABLE documents DROP COLUMN content;
  ALTER TABLE documents DROP COLUMN secondary;

  -- Articles and states go by their document's number, which needs no index. An article is packed against "body".
  DROP TRIGGER article_goes;
  DROP TRIGGER crawl_state_goes;
  ALTER TABLE articles RENAME TO articles_by_id;
  ALTER TABLE crawl_states RENAME TO crawl_states_by_id;
  CREATE TABLE articles (number INTEGER PRIMARY KEY, article BLOB NOT NULL);
  CREATE TABLE crawl_states (number INTEGER PRIMARY KEY, state TEXT NOT NULL);
  INSERT INTO articles SELECT number, article FROM documents JOIN articles_by_id USING (id);
  INSERT INTO crawl_states SELECT number, state FROM documents JOIN crawl_states_by_id USING (id);
  DROP TABLE articles_by_id;
  DROP TABLE crawl_states_by_id;
  CREATE TRIGGER document_goes AFTER DELETE ON documents BEGIN
    DELETE FROM articles WHERE number = old.number;
    DELETE FROM crawl_states WHERE number = old.number;
  END;

  -- The page cache gets a table of its own, so that what changes with each visit is written without it.
  DROP TABLE probes;
  ALTER TABLE pages DROP COLUMN reading;
  ALTER TABLE pages DROP COLUMN memo;
  ALTER TABLE pages ADD COLUMN schedule TEXT;
  CREATE TABLE cache (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- Runs refer to a reading by it, so none is given twice.
    site TEXT NOT NULL,
    key TEXT NOT NULL, -- Of a page or of a 404 probe.
    digest TEXT, -- JSON. If the page's document is published, its article is the one that goes with this digest.
    entry BLOB NOT NULL,
    block_hashes BLOB,
    reading BLOB,
    UNIQUE (site, key)
  );
  CREATE TRIGGER cache_goes AFTER DELETE ON pages BEGIN DELETE FROM cache WHERE site = old.site AND key = old.key; END;
  `,
  `
  -- A document's search hints, as JSON. They outlast its replacement, so they go by its id.
  CREATE TABLE hints (id TEXT PRIMARY KEY, edition_group TEXT, edition TEXT, repeats_others INTEGER, boost REAL, links BLOB);
  CREATE INDEX hints_by_group ON hints (edition_group) WHERE edition_group IS NOT NULL;
  CREATE INDEX special_hints ON hints (id) WHERE (edition_group IS NOT NULL OR repeats_others OR boost);
  CREATE VIRTUAL TABLE link_texts USING fts5 (text, labels, content = '', contentless_delete = 1);
  CREATE TABLE synonyms (site TEXT PRIMARY KEY, synonyms TEXT NOT NULL);

  -- A page that has left the index stays listed for a while, with the reason. The rules say why others were never in it.
  ALTER TABLE pages ADD COLUMN removed_at TEXT;
  ALTER TABLE last_runs ADD COLUMN rules BLOB;

  -- A digest now holds what hints are made of.
  UPDATE cache SET digest = NULL;

  -- Khmer, Myanmar and the Tai scripts are now indexed letter by letter.
  CREATE TEMP TABLE unspaced AS SELECT number, title, description, unpack_json(body) AS body, concat_ws(
    ' ',
    char(0xe000) || '0' || nullif(hex(site), ''),
    char(0xe000) || '1' || nullif(hex(lang), ''),
    char(0xe000) || '2' || nullif(hex(facets ->> 'version'), '')
  ) AS labels FROM documents
  WHERE title || description || unpack_json(body) GLOB '*[' || char(0x1000, 45, 0x109f, 0x1780, 45, 0x1aaf, 0xaa60, 45, 0xaadf) || ']*';
  INSERT OR REPLACE INTO names (rowid, title, headings, labels)
  SELECT number, indexable(title), indexable(coalesce((SELECT group_concat(value, char(10)) FROM json_each(body, '$.headings')), '')), labels
  FROM unspaced;
  INSERT OR REPLACE INTO words (rowid, title, description, content, secondary, labels)
  SELECT number, indexable(title), indexable(description), indexable(body ->> 'content'), indexable(coalesce(body ->> 'secondary', '')), labels
  FROM unspaced;
  DROP TABLE unspaced;
  `,
];
