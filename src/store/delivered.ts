import type { DocumentSummary } from '../model/document.ts';
import { asyncTransaction, type Database } from './database.ts';

/** `hash` is of what was sent, and empty while it is not known whether that arrived. */
export type DeliveredPage = Pick<DocumentSummary, 'id' | 'site' | 'url' | 'hash'>;

/** The pages that one webhook has been sent. It cannot be asked what it holds, so that is recorded here. */
export class Delivered {
  readonly #db: Database;
  readonly #receiver: string;

  constructor(db: Database, receiver: string) {
    this.#db = db;
    this.#receiver = receiver;
  }

  pages(sites: string[]): DeliveredPage[] {
    const select = this.#db.prepare(
      'SELECT id, site, url, hash FROM delivered WHERE receiver = ? AND site IN (SELECT value FROM json_each(?))',
    );
    return select.all(this.#receiver, JSON.stringify(sites)) as DeliveredPage[];
  }

  record(held: DeliveredPage[], gone: DeliveredPage[] = []): Promise<void> {
    const put = this.#db.prepare('INSERT OR REPLACE INTO delivered VALUES (?, ?, ?, ?, ?)');
    const remove = this.#db.prepare('DELETE FROM delivered WHERE receiver = ? AND id = ?');
    return asyncTransaction(this.#db, undefined, () => {
      for (const { id, site, url, hash } of held) put.run(this.#receiver, id, site, url, hash);
      for (const { id } of gone) remove.run(this.#receiver, id);
    });
  }
}
