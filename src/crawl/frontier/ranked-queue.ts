import type { PageRecord } from '../../model/page-record.ts';

interface Entry {
  page: PageRecord;
  rank: number;
  order: number;
  /** Its position in the heap. */
  at: number;
}

/**
 * The pages of one origin that wait for a visit: seeds first, then the highest rank, then the order they were found in.
 * A binary heap that can move any entry.
 */
export class RankedQueue {
  readonly #heap: Entry[] = [];
  readonly #entries = new Map<PageRecord, Entry>();
  readonly #rankOf: (page: PageRecord) => number;
  #added = 0;

  constructor(rankOf: (page: PageRecord) => number) {
    this.#rankOf = (page) => (page.depth === 0 ? Number.POSITIVE_INFINITY : rankOf(page));
  }

  get size(): number {
    return this.#heap.length;
  }

  add(page: PageRecord): void {
    if (this.#entries.has(page)) return;
    const entry = { page, rank: this.#rankOf(page), order: this.#added++, at: this.#heap.length };
    this.#entries.set(page, entry);
    this.#heap.push(entry);
    this.#sift(entry);
  }

  /** Says whether the page was there. */
  delete(page: PageRecord): boolean {
    const entry = this.#entries.get(page);
    if (!entry) return false;
    this.#entries.delete(page);
    const last = this.#heap.pop();
    if (last && last !== entry) {
      last.at = entry.at;
      this.#heap[last.at] = last;
      this.#sift(last);
    }
    return true;
  }

  peek(): PageRecord | undefined {
    return this.#heap[0]?.page;
  }

  /** Moves a page, if it is there, to where its rank now puts it. */
  rerank(page: PageRecord): void {
    const entry = this.#entries.get(page);
    if (!entry) return;
    entry.rank = this.#rankOf(page);
    this.#sift(entry);
  }

  #sift(entry: Entry): void {
    for (let other = this.#misplacedNeighbour(entry); other; other = this.#misplacedNeighbour(entry)) {
      [entry.at, other.at] = [other.at, entry.at];
      this.#heap[entry.at] = entry;
      this.#heap[other.at] = other;
    }
  }

  #misplacedNeighbour(entry: Entry): Entry | undefined {
    const parent = entry.at > 0 ? this.#heap[(entry.at - 1) >> 1] : undefined;
    if (parent && precedes(entry, parent)) return parent;
    const left = this.#heap[2 * entry.at + 1];
    const right = this.#heap[2 * entry.at + 2];
    const child = left && right && precedes(right, left) ? right : left;
    return child && precedes(child, entry) ? child : undefined;
  }
}

function precedes(a: Entry, b: Entry): boolean {
  return a.rank === b.rank ? a.order < b.order : a.rank > b.rank;
}
