import type { PageRecord } from '../../model/page-record.ts';

/** The pages of one origin that wait for a visit. */
export interface Queue {
  readonly size: number;
  add(page: PageRecord): void;
  /** Says whether the page was there. */
  delete(page: PageRecord): boolean;
  peek(): PageRecord | undefined;
  /** Moves a page, if it is there, to where its importance now puts it. */
  rerank?(page: PageRecord): void;
}

/** The shallowest first, and then in the order they were found. */
export class LevelQueue implements Queue {
  readonly #levels: (Set<PageRecord> | undefined)[] = [];
  /** A set's iterator also sees what is added later, and does not pass the holes of deleted entries twice. */
  readonly #heads: ({ rest: Iterator<PageRecord, undefined>; first: PageRecord | undefined } | undefined)[] = [];

  get size(): number {
    return this.#levels.reduce((size, level) => size + (level?.size ?? 0), 0);
  }

  add(page: PageRecord): void {
    const level = this.#levels[page.depth] ?? new Set();
    this.#levels[page.depth] = level.add(page);
  }

  delete(page: PageRecord): boolean {
    return this.#levels[page.depth]?.delete(page) ?? false;
  }

  peek(): PageRecord | undefined {
    const depth = this.#levels.findIndex((level) => level !== undefined && level.size > 0);
    const level = this.#levels[depth];
    if (!level) return undefined;
    const head = this.#heads[depth] ?? { rest: level.values(), first: undefined };
    if (!head.first || !level.has(head.first)) head.first = head.rest.next().value;
    this.#heads[depth] = head;
    return head.first;
  }
}
