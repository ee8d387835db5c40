import { messageOf, RenderCrawlError } from '../model/errors.ts';
import { PrivateAddressError } from '../net/public-only.ts';

/** What went wrong with one request or task. */
export interface MeiliFault {
  /** Absent when no answer came, and for a task that failed. */
  status?: number;
  /** Meilisearch's error code, or the system's when no answer came. */
  code?: string;
  detail: string;
}

/** It has no `cause`: the errors of `fetch` and of the client can hold the key. */
export class MeiliError extends RenderCrawlError {
  readonly fault: MeiliFault;

  constructor(message: string, fault: MeiliFault) {
    super('index', message);
    this.fault = fault;
  }
}

/** What a key must allow for a request, by Meilisearch's name for it. */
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
  'tasks.get': 'report on its tasks',
};

const PRIVATE_ADDRESS = 'private-address';

/** Finishes a sentence that starts with the index's name. */
export function explainFault({ status, code, detail }: MeiliFault, action: KeyAction): string {
  if (status === 401) return 'needs a key. Give one with --meili-key or MEILISEARCH_API_KEY.';
  if (status === 403) return `refuses the key. Check that it is right, and that it allows "${action}" on this index.`;
  if (code === 'index_not_found') return 'does not exist. Crawl a site into it first, or name another with --index.';
  if (code === PRIVATE_ADDRESS) return `cannot be used: ${detail}.`;
  const remedy =
    status === 413 ? 'Raise the payload limit of the server or its proxy.' : 'Check the server and try again.';
  return `failed to ${PURPOSES[action]}: ${detail.replace(/\.$/, '')}. ${remedy}`;
}

export function faultOfAnswer(status: number, body: unknown): MeiliFault {
  if (typeof body === 'object' && body !== null && 'code' in body && 'message' in body) {
    return { status, code: String(body.code), detail: String(body.message) };
  }
  return { status, detail: `the answer (HTTP ${status}) is not one that Meilisearch gives` };
}

export function faultOfNetwork(error: unknown): MeiliFault {
  if (error instanceof PrivateAddressError) return { code: PRIVATE_ADDRESS, detail: error.message };
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const code = cause instanceof Error && 'code' in cause ? String(cause.code) : undefined;
  return { code, detail: `it cannot be reached (${code ?? messageOf(cause)})` };
}

/** The connection was cut while in use. */
export function isCutOff({ code }: MeiliFault): boolean {
  return code === 'ECONNRESET' || code === 'EPIPE' || code === 'UND_ERR_SOCKET';
}

/** For `catch`: an index that does not exist becomes `undefined`. */
export function ignoreMissingIndex(error: unknown): undefined {
  if (error instanceof MeiliError && error.fault.code === 'index_not_found') return undefined;
  throw error;
}
