import { cleanText } from '../../model/text.ts';
import type { TableName } from './tables.ts';
import type { Transaction } from './transaction.ts';

const BATCH_CHARACTERS = 2_000_000;

/** Sends rows in batches, each as one JSON parameter. A row that is as it was is not rewritten. */
export async function upsert<Row extends object>(
  { query }: Transaction,
  { table, key, columns }: { table: TableName; key: string; columns: (keyof Row & string)[] },
  rows: Iterable<Row>,
): Promise<void> {
  const of = (prefix: string): string => columns.map((column) => `${prefix}${column}`).join(', ');
  const sql = `
    INSERT INTO ${table} (${of('')}) SELECT ${of('')} FROM jsonb_populate_recordset(NULL::${table}, $1)
    ON CONFLICT (${key}) DO UPDATE SET (${of('')}) = (${of('excluded.')})
    WHERE (${of(`${table}.`)}) IS DISTINCT FROM (${of('excluded.')})`;
  for (const batch of batches(rows)) await query(sql, [batch]);
}

function* batches(rows: Iterable<object>): Generator<string> {
  let batch: string[] = [];
  let size = 0;
  for (const row of rows) {
    // PostgreSQL takes neither NUL nor half a surrogate pair.
    const json = JSON.stringify(row, (_, value: unknown) => (typeof value === 'string' ? cleanText(value) : value));
    batch.push(json);
    size += json.length;
    if (size < BATCH_CHARACTERS) continue;
    yield `[${batch.join(',')}]`;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield `[${batch.join(',')}]`;
}
