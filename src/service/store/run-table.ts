import { SERVICE_LIMITS } from '../limits.ts';
import type { Definition } from '../posted/vault.ts';
import { type Run, type Status, UNFINISHED } from '../schemas.ts';
import { type Paging, type Slice, type Sql, slice } from './sql.ts';

const IS_UNFINISHED = `status IN (${UNFINISHED.map((status) => `'${status}'`).join(', ')})`;

export class RunTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  put(run: Run): void {
    this.#sql.run(
      `INSERT INTO runs (id, job_id, status, run) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
       SET status = excluded.status, run = excluded.run, definition = iif(excluded.${IS_UNFINISHED}, definition, NULL)`,
      ...[run.id, run.job_id, run.status, JSON.stringify(run)],
    );
  }

  get(id: string): Run | undefined {
    return this.#where('id = ?', id)[0];
  }

  /** Oldest first. */
  withStatus(status: Status): Run[] {
    return this.#where('status = ? ORDER BY seq', status);
  }

  /** Oldest first. Only the first may be running. */
  unfinished(jobId: string): Run[] {
    return this.#where(`job_id = ? AND ${IS_UNFINISHED} ORDER BY seq`, jobId);
  }

  lastEnded(jobId: string): Run | undefined {
    return this.#where(`job_id = ? AND NOT ${IS_UNFINISHED} ORDER BY run ->> 'ended_at' DESC LIMIT 1`, jobId)[0];
  }

  /** Newest first. */
  list(jobId: string, status: Status | undefined, { limit, cursor = Number.MAX_SAFE_INTEGER }: Paging): Slice<Run> {
    const rows = this.#sql.all<{ seq: number; run: string }>(
      'SELECT seq, run FROM runs WHERE job_id = ? AND status = coalesce(?, status) AND seq < ? ORDER BY seq DESC LIMIT ?',
      ...[jobId, status ?? null, cursor, limit + 1],
    );
    return slice(rows, limit, toRun);
  }

  count(status: Status): number {
    return this.#sql.one<{ count: number }>('SELECT count(*) AS count FROM runs WHERE status = ?', status)?.count ?? 0;
  }

  definition(id: string): Definition | undefined {
    const text = this.#sql.one<{ definition: string | null }>(
      'SELECT definition FROM runs WHERE id = ?',
      id,
    )?.definition;
    return text ? (JSON.parse(text) as Definition) : undefined;
  }

  pin(id: string, definition: Definition): void {
    this.#sql.run('UPDATE runs SET definition = ? WHERE id = ?', JSON.stringify(definition), id);
  }

  dropOld(jobId: string): void {
    this.#sql.run(
      `DELETE FROM runs WHERE seq IN (SELECT seq FROM runs WHERE job_id = ? AND NOT ${IS_UNFINISHED}
         ORDER BY run ->> 'ended_at' DESC, seq DESC LIMIT -1 OFFSET ?)`,
      ...[jobId, SERVICE_LIMITS.endedRunsPerJob],
    );
  }

  #where(condition: string, value: string): Run[] {
    return this.#sql.all<{ run: string }>(`SELECT run FROM runs WHERE ${condition}`, value).map(toRun);
  }
}

function toRun({ run }: { run: string }): Run {
  const stored = JSON.parse(run) as Run;
  // Release 0.1 did not count the dead pages.
  return { ...stored, counts: { ...stored.counts, gone: stored.counts.gone ?? null } };
}
