import type { PageContent } from '../model/page-content.ts';
import type { BlockHashes, DocumentDigest } from '../model/page-digests.ts';
import type { CachedPages } from './cached-pages.ts';
import type { RunStore } from './run-store.ts';

/** The readings of a run's pages. The run's store has those that it made, and the page cache those that it reused. */
export class Readings {
  readonly #store: RunStore;
  readonly #cache: CachedPages;

  constructor(store: RunStore, cache: CachedPages) {
    this.#store = store;
    this.#cache = cache;
  }

  get(key: string): PageContent {
    const id = this.#store.cacheId(key);
    const reading = id === undefined ? this.#store.reading(key) : this.#cache.reading(id);
    if (!reading) throw new Error(`${key} was not read`);
    return reading;
  }

  /** Absent for a page that was read before its run's store was migrated to format 3. */
  blockHashes(key: string): BlockHashes | undefined {
    const id = this.#store.cacheId(key);
    return id === undefined ? this.#store.blockHashes(key) : this.#cache.blockHashes(id);
  }

  /** Of the document that a reused reading made when it was last published. */
  publishedDigest(key: string): DocumentDigest | undefined {
    const id = this.#store.cacheId(key);
    return id === undefined ? undefined : this.#cache.digest(id);
  }
}
