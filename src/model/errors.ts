/**
 * - `usage`: a bad option or input file
 * - `locked`: another run holds the site
 * - `browser`: no browser could be found or started
 * - `workers`: Redis cannot be reached or refuses, or no worker is on it
 * - `login`: signing in failed
 * - `store`: the data directory is full, damaged, unwritable or from a newer version
 * - `index`: a search index cannot be reached, refuses the key or failed a write
 * - `delivery`: a database or a webhook cannot be reached, or refuses what it is sent
 * - `refused`: the guard against mass removal held an export back
 */
export type ErrorCode =
  'usage' | 'locked' | 'browser' | 'workers' | 'login' | 'store' | 'index' | 'delivery' | 'refused';

/** A fault that the user can mend. Its message says what happened and what to do next, and holds no secret. */
export class RenderCrawlError extends Error {
  override readonly name = 'RenderCrawlError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
