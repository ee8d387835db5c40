import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Guards } from '../../model/job.ts';
import { unbracketed } from '../../model/url-parts.ts';

/** A serverless database may have to wake first. */
const CONNECT_TIMEOUT_MS = 30_000;
const QUERY_TIMEOUT_MS = 10 * 60_000;
const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'no-verify', 'verify-ca', 'verify-full'];

export interface DatabaseAddress {
  /** Holds no secret. */
  name: string;
  password: string;
  /** From `?schema=`, as Prisma writes it. */
  schema?: string;
  config: ClientConfig;
  /** Whether a server without TLS will do. */
  mayBePlain: boolean;
  /** `channel_binding=require`, which the driver takes for a mere preference. */
  needsBinding: boolean;
}

/**
 * Reads a URL as `psql` does, which is what providers write theirs for. The driver's own reading takes `require` for
 * `verify-full`, and would hand a password from the environment to any server.
 */
export function databaseAddress(text: string, { publicOnly }: Guards = {}): DatabaseAddress {
  const url = new URL(URL.canParse(text) ? text : text.replace('@/', '@localhost/'));
  const param = (name: string): string | undefined => url.searchParams.get(name) || undefined;
  const host = param('host') ?? (unbracketed(unescape(url.hostname)) || 'localhost');
  const port = Number(param('port') ?? (url.port || 5432));
  const user = param('user') ?? (unescape(url.username) || 'postgres');
  const password = param('password') ?? unescape(url.password);
  const database = unescape(url.pathname.slice(1)) || user;
  const verifies = param('ssl') === 'true' || param('sslrootcert') === 'system';
  const mode = param('sslmode') ?? (verifies ? 'verify-full' : 'prefer');
  const schema = param('schema');
  const files = [param('sslcert'), param('sslkey'), param('sslrootcert')].filter((file) => file && file !== 'system');
  if (publicOnly && (files.length > 0 || /[\\/]/.test(host))) {
    throw new RenderCrawlError('usage', "This job's database URL may name no file or socket of this machine.");
  }

  return {
    name: `PostgreSQL database "${database}"${schema ? ` (schema "${schema}")` : ''} at ${host}:${port}`,
    password,
    schema,
    mayBePlain: mode === 'prefer' || mode === 'allow',
    needsBinding: param('channel_binding') === 'require',
    config: {
      host,
      port,
      user,
      password: () => password,
      database,
      options: param('options'),
      application_name: param('application_name') ?? 'render-crawl',
      ssl: tlsFor(mode, param),
      enableChannelBinding: param('channel_binding') !== 'disable',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: QUERY_TIMEOUT_MS,
      keepAlive: true,
    },
  };
}

function tlsFor(mode: string, param: (name: string) => string | undefined): ConnectionOptions | false {
  if (!SSL_MODES.includes(mode)) {
    throw new RenderCrawlError('usage', `The database URL's sslmode must be one of ${SSL_MODES.join(', ')}.`);
  }
  if (mode === 'disable') return false;
  const root = param('sslrootcert');
  const files = {
    ca: root === 'system' ? undefined : readPem('sslrootcert', root),
    cert: readPem('sslcert', param('sslcert')),
    key: readPem('sslkey', param('sslkey')),
  };
  // A public CA signs certificates for anybody, so without a CA of the user's own the host name must match too.
  if (mode === 'verify-full' || root === 'system' || (mode === 'verify-ca' && !root)) return files;
  if (root && mode !== 'no-verify') return { ...files, checkServerIdentity: () => undefined };
  return { ...files, rejectUnauthorized: false };
}

function readPem(param: string, file: string | undefined): string | undefined {
  try {
    return file === undefined ? undefined : readFileSync(file, 'utf8');
  } catch {
    throw new RenderCrawlError('usage', `Cannot read ${file}, which the database URL names as its ${param}.`);
  }
}
