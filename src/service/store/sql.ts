import type { Database, Statement } from '../../store/database.ts';

type Value = string | number | null;

export interface Paging {
  limit: number;
  /** The `next` of the slice before. */
  cursor?: number;
}

export interface Slice<Item> {
  items: Item[];
  next: string | null;
}

/** Prepares each query once. */
export class Sql {
  readonly #db: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(db: Database) {
    this.#db = db;
  }

  run(query: string, ...values: Value[]): void {
    this.#prepared(query).run(...values);
  }

  all<Row>(query: string, ...values: Value[]): Row[] {
    return this.#prepared(query).all(...values) as Row[];
  }

  one<Row>(query: string, ...values: Value[]): Row | undefined {
    return this.#prepared(query).get(...values) as Row | undefined;
  }

  #prepared(query: string): Statement {
    const statement = this.#statements.get(query) ?? this.#db.prepare(query);
    this.#statements.set(query, statement);
    return statement;
  }
}

/** `rows` were asked for with `limit + 1`, which shows whether more follow. */
export function slice<Row extends { seq: number }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
): Slice<Item> {
  return { items: rows.slice(0, limit).map(toItem), next: rows.length > limit ? String(rows[limit - 1]?.seq) : null };
}
