import type { Article } from '../model/article.ts';
import { relativeTimeMask } from '../model/relative-times.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';

/** The article of each published document. It goes when its document does. */
export class Articles {
  readonly #get: Statement;
  readonly #put: Statement;

  constructor(db: Database) {
    this.#get = db.prepare('SELECT lang, article FROM documents LEFT JOIN articles USING (id) WHERE id = ?');
    this.#put = db.prepare('INSERT OR REPLACE INTO articles VALUES (?, ?)');
  }

  get(id: string): Article | undefined {
    return this.#stored(id)?.article;
  }

  /** Writes nothing if there is no such document, or if it has this article already, but for its relative times. */
  put(id: string, article: Article): void {
    const stored = this.#stored(id);
    if (stored && !(stored.article && isSame(stored.article, article, stored.lang))) this.#put.run(id, pack(article));
  }

  #stored(id: string): { lang: string; article?: Article } | undefined {
    const row = this.#get.get(id) as { lang: string; article: Uint8Array | null } | undefined;
    return row && { lang: row.lang, article: row.article ? (unpack(row.article) as Article) : undefined };
  }
}

function isSame(a: Article, b: Article, lang: string): boolean {
  if (JSON.stringify(a.selected ?? {}) !== JSON.stringify(b.selected ?? {})) return false;
  const timeless = ({ html }: Article): string => relativeTimeMask(lang)(html.replace(/<[^>]*>/g, '\n$&\n'));
  return a.html === b.html || timeless(a) === timeless(b);
}
