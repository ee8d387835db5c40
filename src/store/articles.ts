import type { Article } from '../model/article.ts';
import { relativeTimeMask } from '../model/relative-times.ts';
import type { Database, Statement } from './database.ts';
import { pack, unpack } from './packed.ts';

interface Row {
  number: number;
  lang: string;
  body: Uint8Array;
  article: Uint8Array | null;
}

/** The article of each published document. It is packed against the document's body, and goes when that does. */
export class Articles {
  readonly #get: Statement;
  readonly #put: Statement;

  constructor(db: Database) {
    this.#get = db.prepare(
      'SELECT number, lang, body, article FROM documents LEFT JOIN articles USING (number) WHERE id = ?',
    );
    this.#put = db.prepare('INSERT OR REPLACE INTO articles VALUES (?, ?)');
  }

  get(id: string): Article | undefined {
    const row = this.#get.get(id) as Row | undefined;
    return row && articleIn(row);
  }

  /** Writes nothing if there is no such document, or if it has this article already, but for times such as "1 day ago". */
  put(id: string, article: Article): void {
    const row = this.#get.get(id) as Row | undefined;
    if (!row) return;
    const stored = articleIn(row);
    if (!stored || !isSame(stored, article, row.lang)) this.#put.run(row.number, pack(article, row.body));
  }
}

function articleIn({ article, body }: Row): Article | undefined {
  return article ? (unpack(article, body) as Article) : undefined;
}

function isSame(a: Article, b: Article, lang: string): boolean {
  if (JSON.stringify(a.selected ?? {}) !== JSON.stringify(b.selected ?? {})) return false;
  const timeless = ({ html }: Article): string => relativeTimeMask(lang)(html.replace(/<[^>]*>/g, '\n$&\n'));
  return a.html === b.html || timeless(a) === timeless(b);
}
