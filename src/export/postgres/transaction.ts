import { Socket } from 'node:net';
import pg from 'pg';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Guards } from '../../model/job.ts';
import { SOCKET_OPTIONS } from '../../net/connections.ts';
import { describeNetworkError } from '../../net/network-error.ts';
import { publicOnlyOptions } from '../../net/public-only.ts';
import { type DatabaseAddress, databaseAddress } from './client-config.ts';

export interface Transaction {
  /** Such as `PostgreSQL database "docs" at localhost:5432`. */
  name: string;
  query: <Row = unknown>(sql: string, values?: unknown[]) => Promise<Row[]>;
}

export interface Connection extends Pick<Guards, 'publicOnly'> {
  url: string;
  signal?: AbortSignal;
}

interface TransactionOptions extends Connection {
  /** Rolls back at the end, which shows whether the work would succeed. */
  rehearsal?: boolean;
}

/** Any number that nobody else is likely to lock. */
const LOCK_ID = 0x72_63_72_61_77_6c;

const ADVICE: Record<string, string> = {
  '28P01': 'Check the user and the password in the URL.',
  '28000': "Check the user in the URL, and whether the server's rules let this machine in.",
  '3D000': 'Create it, or name another.',
  '3F000': 'Name a schema with ?schema= in the URL.',
  '42501': 'Grant the user that right, or name a schema of its own with ?schema= in the URL.',
  '25006': 'Name the primary server, not a replica.',
};

/**
 * Runs `work` wholly or not at all, while no other render-crawl writes. Locks and settings end with the transaction
 * and no statement has a name, so a pooler may hand the connection on afterwards.
 */
export async function inTransaction<Result>(
  { url, signal, rehearsal, publicOnly }: TransactionOptions,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const address = databaseAddress(url, { publicOnly });
  let client = createClient(address, publicOnly);
  const hangUp = (): void => void client.connection.stream.destroy();
  const explain = (error: unknown): never => {
    signal?.throwIfAborted();
    throw asDeliveryError(error, address);
  };
  const query = async <Row>(sql: string, values?: unknown[]): Promise<Row[]> =>
    (await client.query(sql, values).catch(explain)).rows as Row[];

  async function connect(): Promise<void> {
    try {
      await client.connect();
    } catch (error) {
      if (!address.mayBePlain || !refusesTls(error)) throw error;
      hangUp();
      client = createClient({ ...address, config: { ...address.config, ssl: false } }, publicOnly);
      await client.connect();
    }
  }

  signal?.addEventListener('abort', hangUp);
  try {
    await connect().catch(explain);
    // At a stricter level, what was committed during the wait for the lock would stay unseen.
    await query('BEGIN ISOLATION LEVEL READ COMMITTED');
    await query(`SELECT pg_advisory_xact_lock(${LOCK_ID})`);
    if (address.schema !== undefined) await enterSchema(query, pg.escapeIdentifier(address.schema));
    const result = await work({ name: address.name, query });
    await query(rehearsal ? 'ROLLBACK' : 'COMMIT');
    await client.end();
    return result;
  } finally {
    signal?.removeEventListener('abort', hangUp);
    hangUp();
  }
}

function createClient(address: DatabaseAddress, publicOnly = false): pg.Client {
  // A lost connection also fails the query that is under way, or the next.
  const client = new pg.Client({ ...address.config, stream: () => createSocket(publicOnly) }).on('error', () => {});
  if (address.needsBinding) requireChannelBinding(client, address);
  return client;
}

/** Hangs up on a server that signs us in any other way, before the password is sent. */
function requireChannelBinding({ connection }: pg.Client, { name }: DatabaseAddress): void {
  let isBound = false;
  const refuseUnlessBound = (): void => {
    if (!isBound)
      connection.stream.destroy(
        new RenderCrawlError('delivery', `${name} offers no channel binding, which the URL requires.`),
      );
  };
  connection.on('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    isBound = 'encrypted' in connection.stream && mechanisms.includes('SCRAM-SHA-256-PLUS');
  });
  for (const way of ['SASL', 'CleartextPassword', 'MD5Password', 'Ok'])
    connection.on(`authentication${way}`, refuseUnlessBound);
}

/** The driver calls `connect(port, host)`, which leaves no room for options, or `connect(path)`. */
function createSocket(publicOnly: boolean): Socket {
  const socket = new Socket();
  const connect = socket.connect.bind(socket);
  return Object.assign(socket, {
    connect: (port: number | string, host: string) =>
      typeof port === 'string'
        ? connect(port)
        : connect({ port, host, ...SOCKET_OPTIONS, ...(publicOnly && publicOnlyOptions(host)) }),
  });
}

async function enterSchema(query: Transaction['query'], schema: string): Promise<void> {
  // IF NOT EXISTS would ask for the right to create even where there is nothing to create.
  const missing = await query('SELECT WHERE to_regnamespace($1) IS NULL', [schema]);
  if (missing.length > 0) await query(`CREATE SCHEMA ${schema}`);
  await query(`SET LOCAL search_path TO ${schema}`);
}

function refusesTls(error: unknown): boolean {
  return error instanceof Error && error.message.includes('does not support SSL');
}

function asDeliveryError(error: unknown, { name, password }: DatabaseAddress): RenderCrawlError {
  if (error instanceof RenderCrawlError) return error;
  if (error instanceof pg.DatabaseError) {
    // The server quotes names, and the password may be the same word as the user's.
    const said = password ? error.message.replaceAll(password, '***') : error.message;
    const advice = ADVICE[error.code ?? ''] ?? 'Nothing was changed.';
    return new RenderCrawlError('delivery', `${name} answered: ${said}. ${advice}`);
  }
  if (refusesTls(error)) {
    return new RenderCrawlError('delivery', `${name} offers no TLS, which the URL's sslmode asks for.`);
  }
  if (!password && error instanceof Error && error.message.includes('password')) {
    return new RenderCrawlError('delivery', `${name} asks for a password. Put it in the URL.`);
  }
  const cause = describeNetworkError(error).replace(/\(--insecure.*/, "(give its authority's file as ?sslrootcert=)");
  return new RenderCrawlError('delivery', `${name} cannot be reached: ${cause}. Check the URL and the server.`);
}
