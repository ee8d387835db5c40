import type { IndexOverview, SearchResult } from '../../model/search.ts';
import { PAGE_SIZE, parametersOf, type State } from './state.ts';

export function fetchResults(state: State, signal: AbortSignal): Promise<SearchResult> {
  return get(`/api/search?${parametersOf(state)}&limit=${PAGE_SIZE}`, signal);
}

export function fetchOverview(signal: AbortSignal): Promise<IndexOverview> {
  return get('/api/search/index', signal);
}

/** Rejects with a sentence for the reader. */
async function get<Answer>(path: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(path, { signal }).catch(() => {
    throw new Error('The server does not answer. Check that "render-crawl serve" is still running.');
  });
  if (response.ok) return (await response.json()) as Answer;
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Error(error ?? `The server answered with HTTP ${response.status}.`);
}
