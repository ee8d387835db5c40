import { STATUS_CODES } from 'node:http';
import { messageOf, RenderCrawlError } from '../model/errors.ts';
import { PrivateAddressError } from '../net/public-only.ts';

export { isCutOff } from '../net/connections.ts';

/** What went wrong with one request or task. */
export interface MeiliFault {
  /** Absent when no answer came, and for a task that failed. */
  status?: number;
  /** Meilisearch's error code, or the system's when no answer came. */
  code?: string;
  detail: string;
  /** The wait that the answer's `Retry-After` asks for. */
  retryAfterMs?: number;
  /** The connection could not be made, or broke. */
  isUnreachable?: boolean;
}

/** Has no `cause`: the errors of the fetcher and of the client can hold the key. */
export class MeiliError extends RenderCrawlError {
  readonly fault: MeiliFault;

  constructor(message: string, fault: MeiliFault) {
    super('index', message);
    this.fault = fault;
  }
}

/**
 * What a key must allow for a request, by Meilisearch's name for it. Any request may be sent twice, so only idempotent
 * actions belong here: a second `indexes.swap` would undo the first. A second `indexes.create` does no harm, but its
 * task fails with `index_already_exists`.
 */
export type KeyAction = keyof typeof PURPOSES;

const PURPOSES = {
  health: 'say that it is well',
  search: 'search',
  'documents.get': 'list the documents',
  'documents.add': 'write documents',
  'documents.delete': 'delete documents',
  'indexes.get': 'describe the index',
  'indexes.create': 'create the index',
  'settings.get': 'read the settings',
  'settings.update': 'change the settings',
  'keys.get': 'list its keys',
  'keys.create': 'make a key',
  'tasks.get': 'report on its tasks',
};

const PRIVATE_ADDRESS = 'private-address';
const TRANSIENT_STATUSES = new Set([429, 502, 503, 504]);

/** Finishes a sentence that starts with the index's name. */
export function explainFault({ status, code, detail, retryAfterMs }: MeiliFault, action: KeyAction): string {
  if (status === 401) return 'needs a key. Give one with --meili-key or MEILISEARCH_API_KEY.';
  if (status === 403) return `refuses the key. Check that it is right, and that it allows "${action}" on this index.`;
  if (code === 'index_not_found') return 'does not exist. Crawl a site into it first, or name another with --index.';
  if (code === PRIVATE_ADDRESS) return `cannot be used: ${detail}.`;
  const when = retryAfterMs ? ` in ${Math.ceil(retryAfterMs / 1000)} s, as it asks` : '';
  const remedy =
    status === 413 ? 'Raise the payload limit of the server or its proxy.' : `Check the server and try again${when}.`;
  return `failed to ${PURPOSES[action]}: ${detail.replace(/\.$/, '')}. ${remedy}`;
}

export function faultOfAnswer(status: number, body: unknown): MeiliFault {
  if (typeof body === 'object' && body !== null && 'code' in body && 'message' in body) {
    return { status, code: String(body.code), detail: String(body.message) };
  }
  if (Reflect.get(Object(body) as object, 'status') === 'mustRestart')
    return { status, detail: 'it has to be restarted' };
  // The body is a proxy's error page, which says no more than its status.
  if (isTransient({ status })) return { status, detail: `it is unavailable (HTTP ${status} ${STATUS_CODES[status]})` };
  return { status, detail: `the answer (HTTP ${status}) is not one that Meilisearch gives` };
}

export function faultOfNetwork(error: unknown): MeiliFault {
  if (error instanceof PrivateAddressError) return { code: PRIVATE_ADDRESS, detail: error.message };
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : undefined;
  return { code, detail: `it cannot be reached (${code ?? messageOf(cause)})`, isUnreachable: true };
}

/** The server is busy, or its proxy cannot reach it: the same request may succeed later. */
export function isTransient({ status }: Pick<MeiliFault, 'status'>): boolean {
  return status !== undefined && TRANSIENT_STATUSES.has(status);
}

/** For `catch`: an index that does not exist becomes `undefined`. */
export function ignoreMissingIndex(error: unknown): undefined {
  if (error instanceof MeiliError && error.fault.code === 'index_not_found') return undefined;
  throw error;
}
