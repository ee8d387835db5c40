import type { Definition } from '../posted/vault.ts';
import type { JobSummary } from '../schemas.ts';
import { type Paging, type Slice, type Sql, slice } from './sql.ts';

export type JobHead = Omit<JobSummary, 'last_run' | 'next_run_at'>;

type Row = Omit<JobHead, 'labels'> & { seq: number; labels: string };
const HEAD = 'SELECT seq, id, name, labels, created_at, updated_at FROM jobs';

export class JobTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  get count(): number {
    return this.#sql.one<{ count: number }>('SELECT count(*) AS count FROM jobs')?.count ?? 0;
  }

  put(id: string, definition: Definition): void {
    const { name, labels = {} } = definition.manifest;
    const now = new Date().toISOString();
    this.#sql.run(
      `INSERT INTO jobs (id, created_at, updated_at, name, labels, definition) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET (updated_at, name, labels, definition) =
         (excluded.updated_at, excluded.name, excluded.labels, excluded.definition)`,
      ...[id, now, now, ...[name, labels, definition].map((value) => JSON.stringify(value))],
    );
  }

  head(id: string): JobHead | undefined {
    const row = this.#sql.one<Row>(`${HEAD} WHERE id = ?`, id);
    return row && toHead(row);
  }

  definition(id: string): Definition | undefined {
    const row = this.#sql.one<{ definition: string }>('SELECT definition FROM jobs WHERE id = ?', id);
    return row && (JSON.parse(row.definition) as Definition);
  }

  /** Newest first. A job must have each of `labels`, which are `KEY` or `KEY=VALUE`. */
  list(labels: string[], { limit, cursor = Number.MAX_SAFE_INTEGER }: Paging): Slice<JobHead> {
    const rows = this.#sql.all<Row>(
      `${HEAD} WHERE seq < ? AND NOT EXISTS (
         SELECT 1 FROM json_each(?) AS wanted WHERE NOT EXISTS (
           SELECT 1 FROM json_each(labels) AS own WHERE wanted.value IN (own.key, own.key || '=' || own.value)))
       ORDER BY seq DESC LIMIT ?`,
      ...[cursor, JSON.stringify(labels), limit + 1],
    );
    return slice(rows, limit, toHead);
  }

  /** Removes the job's triggers and runs too. */
  remove(id: string): void {
    this.#sql.run('DELETE FROM jobs WHERE id = ?', id);
  }
}

function toHead({ id, name, labels, created_at, updated_at }: Row): JobHead {
  return {
    id,
    name: JSON.parse(name) as string,
    labels: JSON.parse(labels) as JobHead['labels'],
    created_at,
    updated_at,
  };
}
