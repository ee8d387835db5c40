import type { HttpClient } from '../net/http-client.ts';

export interface DiscoverContext {
  client: HttpClient;
  signal: AbortSignal;
  /** How long a server may keep a request waiting. */
  timeoutMs: number;
  maxRetries: number;
  /** Further headers for one request, such as the session's cookies. It is asked again for each redirect hop. */
  headersFor?: (url: string) => Record<string, string>;
  /** Sends no cookie and no credentials. */
  isAnonymous?: boolean;
  /** Awaited before each request, for pacing. */
  beforeRequest?: (url: string) => Promise<void>;
}
