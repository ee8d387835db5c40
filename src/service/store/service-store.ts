import { closeDatabase, type Database, openDatabase, transaction } from '../../store/database.ts';
import { EntryTable } from './entry-table.ts';
import { JobTable } from './job-table.ts';
import { RunTable } from './run-table.ts';
import { Sql } from './sql.ts';
import { TriggerTable } from './trigger-table.ts';

/** `seq` orders a table and is the cursor of its lists, so a number is never used twice. */
const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL, updated_at TEXT NOT NULL, name TEXT NOT NULL, labels TEXT NOT NULL,
    definition TEXT NOT NULL
  );
  -- From its first start to its end, a run keeps the job as it was then.
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT NOT NULL, definition TEXT,
    id TEXT NOT NULL UNIQUE, job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE, status TEXT NOT NULL
  );
  CREATE INDEX runs_of_job ON runs (job_id, seq);
  CREATE INDEX runs_by_status ON runs (status, seq);
  CREATE TABLE entries (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    kind TEXT NOT NULL, url TEXT, data TEXT NOT NULL, UNIQUE (run_id, url)
  );
  CREATE INDEX entries_in_order ON entries (run_id, seq, kind);
  CREATE TABLE triggers (
    seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    job_id TEXT NOT NULL REFERENCES jobs (id) ON DELETE CASCADE,
    schedule TEXT NOT NULL, created_at TEXT NOT NULL, due_ms INTEGER
  );
  CREATE INDEX triggers_of_job ON triggers (job_id);
  `,
];

export class ServiceStore {
  readonly jobs: JobTable;
  readonly runs: RunTable;
  readonly entries: EntryTable;
  readonly triggers: TriggerTable;
  readonly #db: Database;

  constructor(file: string) {
    this.#db = openDatabase(file, MIGRATIONS);
    this.#db.exec('PRAGMA secure_delete = ON');
    const sql = new Sql(this.#db);
    this.jobs = new JobTable(sql);
    this.runs = new RunTable(sql);
    this.entries = new EntryTable(sql);
    this.triggers = new TriggerTable(sql);
  }

  get isOpen(): boolean {
    return this.#db.isOpen;
  }

  transaction<Result>(work: () => Result): Result {
    return transaction(this.#db, work);
  }

  /** What is deleted is overwritten in the database, but earlier copies of it stay in the write-ahead log until this. */
  wipeDeleted(): void {
    // A reader from outside, such as a backup, must not hold up the server.
    const { timeout } = this.#db.prepare('PRAGMA busy_timeout').get() as { timeout: number };
    this.#db.exec(`PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${timeout}`);
  }

  close(): void {
    closeDatabase(this.#db);
  }
}
