import type { Schedule, Trigger } from '../schemas.ts';
import type { Sql } from './sql.ts';

interface Row {
  id: string;
  job_id: string;
  schedule: string;
  created_at: string;
  due_ms: number | null;
}

export class TriggerTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(id: string, jobId: string, schedule: Schedule, dueMs: number | undefined): void {
    this.#sql.run(
      'INSERT INTO triggers (id, job_id, schedule, created_at, due_ms) VALUES (?, ?, ?, ?, ?)',
      ...[id, jobId, JSON.stringify(schedule), new Date().toISOString(), dueMs ?? null],
    );
  }

  ofJob(jobId: string): Trigger[] {
    return this.#sql.all<Row>('SELECT * FROM triggers WHERE job_id = ? ORDER BY seq', jobId).map(toTrigger);
  }

  dueBy(nowMs: number): Trigger[] {
    return this.#sql.all<Row>('SELECT * FROM triggers WHERE due_ms <= ? ORDER BY due_ms', nowMs).map(toTrigger);
  }

  earliestDueMs(): number | undefined {
    return this.#sql.one<{ due: number | null }>('SELECT min(due_ms) AS due FROM triggers')?.due ?? undefined;
  }

  setDue(id: string, dueMs: number | undefined): void {
    this.#sql.run('UPDATE triggers SET due_ms = ? WHERE id = ?', dueMs ?? null, id);
  }

  remove(id: string): void {
    this.#sql.run('DELETE FROM triggers WHERE id = ?', id);
  }
}

function toTrigger({ id, job_id, schedule, created_at, due_ms }: Row): Trigger {
  const next_run_at = due_ms === null ? null : new Date(due_ms).toISOString();
  return { id, job_id, ...(JSON.parse(schedule) as Schedule), created_at, next_run_at };
}
