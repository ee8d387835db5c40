import type { Article } from '../model/article.ts';
import { sha256 } from '../runtime/sha256.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';

/** The article of each published document. It goes when its document does. */
export class Articles {
  readonly #get: Statement;
  readonly #getHash: Statement;
  readonly #put: Statement;

  constructor(db: Database) {
    this.#get = db.prepare('SELECT article FROM articles WHERE id = ?');
    this.#getHash = db.prepare('SELECT hash FROM articles WHERE id = ?');
    this.#put = db.prepare('INSERT OR REPLACE INTO articles SELECT id, ?, ? FROM documents WHERE id = ?');
  }

  get(id: string): Article | undefined {
    const row = this.#get.get(id) as { article: Uint8Array } | undefined;
    return row && (unpack(row.article) as Article);
  }

  /** Writes nothing if there is no such document, or if it has this article already. */
  put(id: string, article: Article): void {
    const hash = sha256(article.html + JSON.stringify(article.selected ?? {}));
    const held = this.#getHash.get(id) as { hash: string } | undefined;
    if (held?.hash !== hash) this.#put.run(hash, pack(article), id);
  }
}
