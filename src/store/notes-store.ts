import { join } from 'node:path';
import type { PageNotes } from '../model/inspection.ts';
import { type Database, openDatabase, type Statement, transaction } from './database.ts';
import { pack, unpack } from './packed.ts';

const MIGRATIONS = [
  `
  CREATE TABLE pages (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, notes BLOB NOT NULL);
  CREATE TABLE anchors (page INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (page, name)) WITHOUT ROWID;
  `,
];

/** What a check has noted of each page. Links and ids outgrow memory on a large site, so they wait on disk. */
export class NotesStore {
  readonly #db: Database;
  readonly #statements: Record<'put' | 'get' | 'drop' | 'putAnchors' | 'hasAnchor' | 'dropAnchors', Statement>;

  constructor(dataDir: string) {
    const db = openDatabase(join(dataDir, 'notes.db'), MIGRATIONS);
    const page = '(SELECT id FROM pages WHERE key = ?)';
    this.#db = db;
    this.#statements = {
      put: db.prepare('INSERT INTO pages (key, notes) VALUES (?, ?)'),
      get: db.prepare('SELECT notes FROM pages WHERE key = ?'),
      drop: db.prepare('DELETE FROM pages WHERE key = ?'),
      putAnchors: db.prepare(`INSERT OR IGNORE INTO anchors SELECT ${page}, value FROM json_each(?)`),
      hasAnchor: db.prepare(`SELECT 1 FROM anchors WHERE page = ${page} AND name = ?`),
      dropAnchors: db.prepare(`DELETE FROM anchors WHERE page = ${page}`),
    };
  }

  /** Replaces what an earlier visit has left. */
  put(key: string, notes: PageNotes, anchors: string[]): void {
    transaction(this.#db, () => {
      this.drop(key);
      this.#statements.put.run(key, pack(notes));
      this.#statements.putAnchors.run(key, JSON.stringify(anchors));
    });
  }

  drop(key: string): void {
    this.#statements.dropAnchors.run(key);
    this.#statements.drop.run(key);
  }

  get(key: string): PageNotes | undefined {
    const row = this.#statements.get.get(key) as { notes: Uint8Array } | undefined;
    return row && (unpack(row.notes) as PageNotes);
  }

  hasAnchor(key: string, name: string): boolean {
    return this.#statements.hasAnchor.get(key, name) !== undefined;
  }

  close(): void {
    this.#db.close();
  }
}
