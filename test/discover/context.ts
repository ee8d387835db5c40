import type { DiscoverContext } from '../../src/discover/context.ts';
import { openClient } from '../net/client.ts';

export function discoverContext(overrides: Partial<DiscoverContext> = {}): DiscoverContext {
  return { client: openClient(), signal: new AbortController().signal, timeoutMs: 60_000, maxRetries: 1, ...overrides };
}
