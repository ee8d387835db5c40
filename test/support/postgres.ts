import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chownSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { locatePostgres } from '../../scripts/setup/locate-postgres.mjs';
import { freePort } from './ports.ts';
import { startProcess } from './process.ts';
import { tempDir } from './temp.ts';

export interface Postgres {
  /** With the password. */
  url: string;
  password: string;
  query: <Row = Record<string, unknown>>(sql: string, values?: unknown[]) => Promise<Row[]>;
}

/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;

/** Starts a real, empty PostgreSQL that lasts as long as the test. With `tls`, it shows that certificate. */
export async function startPostgres(tls?: { cert: string; key: string }): Promise<Postgres> {
  const binary = locatePostgres();
  if (!binary) throw new Error('PostgreSQL is not installed. Run `npm run setup`, or set POSTGRES_BIN.');

  const cwd = tempDir();
  const password = `p@ss/${randomUUID()}`;
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(cwd, user.uid, user.gid);
  const write = (file: string, content: string): void => {
    writeFileSync(join(cwd, file), content, { mode: 0o600 });
    if (user) chownSync(join(cwd, file), user.uid, user.gid);
  };

  write('password', password);
  const init = '-D data -U crawler --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync'.split(' ');
  execFileSync(join(dirname(binary), 'initdb'), init, { cwd, ...user, stdio: 'pipe' });
  if (tls) {
    write(join('data', 'server.crt'), tls.cert);
    write(join('data', 'server.key'), tls.key);
  }

  const port = await freePort();
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'fsync=off', `ssl=${tls ? 'on' : 'off'}`];
  const args = ['-D', 'data', '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])];
  const server = startProcess(binary, args, { cwd, ...user });
  // SIGKILL would leave its shared memory behind.
  onTestFinished(async () => {
    await server.kill('SIGINT');
  });
  await server.printed(/ready to accept connections/);

  const url = `postgres://crawler:${encodeURIComponent(password)}@127.0.0.1:${port}/postgres`;
  async function query<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    const client = new pg.Client(url);
    await client.connect();
    try {
      return (await client.query(sql, values)).rows as Row[];
    } finally {
      await client.end();
    }
  }
  return { url, password, query };
}
