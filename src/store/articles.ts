import type { Article } from '../model/article.ts';
import { relativeTimeMask } from '../model/relative-times.ts';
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
    this.#getHash = db.prepare('SELECT lang, articles.hash FROM documents LEFT JOIN articles USING (id) WHERE id = ?');
    this.#put = db.prepare('INSERT OR REPLACE INTO articles VALUES (?, ?, ?)');
  }

  get(id: string): Article | undefined {
    const row = this.#get.get(id) as { article: Uint8Array } | undefined;
    return row && (unpack(row.article) as Article);
  }

  /** Writes nothing if there is no such document, or if it has this article already, but for its relative times. */
  put(id: string, article: Article): void {
    const held = this.#getHash.get(id) as { lang: string; hash: string | null } | undefined;
    if (!held) return;
    const hash = hashOf(article, held.lang);
    if (held.hash !== hash) this.#put.run(id, hash, pack(article));
  }
}

function hashOf({ html, selected = {} }: Article, lang: string): string {
  const textAndTags = html.replace(/<[^>]*>/g, '\n$&\n');
  return sha256(relativeTimeMask(lang)(textAndTags) + JSON.stringify(selected));
}
