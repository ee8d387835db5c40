import type { Fetcher } from '../net/fetcher.ts';

export interface DiscoverContext {
  client: Fetcher;
  signal: AbortSignal;
  /** How long a server may keep a request waiting. */
  timeoutMs: number;
  maxRetries: number;
  /** Further headers for one request, such as the session's cookies. It is asked again for each redirect hop. */
  headersFor?: (url: string) => Record<string, string>;
  /** Awaited before each request, to throttle it. */
  beforeRequest?: (url: string) => Promise<void>;
}
