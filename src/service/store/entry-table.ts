import { SERVICE_LIMITS } from '../limits.ts';
import type { Entry, LogLine, RunPage } from '../schemas.ts';
import { type Paging, type Slice, type Sql, slice } from './sql.ts';

const KEPT = { log: SERVICE_LIMITS.logsPerRun, page: SERVICE_LIMITS.pagesPerRun };

interface Row {
  seq: number;
  kind: Entry['kind'];
  data: string;
}

/** The logs and pages of runs, in one order. */
export class EntryTable {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** A page that is there already keeps its place, and takes the new outcome. */
  add(runId: string, entries: Entry[]): void {
    for (const { kind, data } of entries) {
      this.#sql.run(
        `INSERT INTO entries (run_id, kind, url, data) VALUES (?, ?, ?, ?)
         ON CONFLICT (run_id, url) DO UPDATE SET data = json_patch(json_remove(data, '$.reason'), excluded.data)`,
        ...[runId, kind, kind === 'page' ? data.url : null, JSON.stringify(data)],
      );
    }
    for (const kind of new Set(entries.map((entry) => entry.kind))) {
      this.#sql.run(
        `DELETE FROM entries WHERE seq IN
           (SELECT seq FROM entries WHERE run_id = ? AND kind = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)`,
        ...[runId, kind, KEPT[kind]],
      );
    }
  }

  logs(runId: string, paging: Paging): Slice<LogLine> {
    const rows = this.#read(runId, 'log', null, paging.cursor, paging.limit + 1);
    return slice(rows, paging.limit, ({ data }) => JSON.parse(data) as LogLine);
  }

  pages(runId: string, outcome: RunPage['outcome'] | undefined, paging: Paging): Slice<RunPage> {
    const rows = this.#read(runId, 'page', outcome ?? null, paging.cursor, paging.limit + 1);
    return slice(rows, paging.limit, ({ data }) => JSON.parse(data) as RunPage);
  }

  /** Log and page entries alike, with `data` as JSON. */
  after(runId: string, cursor: number): Row[] {
    return this.#read(runId, null, null, cursor, SERVICE_LIMITS.items);
  }

  #read(runId: string, kind: string | null, outcome: string | null, cursor: number | undefined, limit: number): Row[] {
    return this.#sql.all<Row>(
      `SELECT seq, kind, data FROM entries WHERE run_id = ? AND seq > ? AND kind = coalesce(?, kind)
         AND data ->> 'outcome' IS coalesce(?, data ->> 'outcome') ORDER BY seq LIMIT ?`,
      ...[runId, cursor ?? 0, kind, outcome, limit],
    );
  }
}
