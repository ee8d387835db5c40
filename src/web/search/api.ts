import type { IndexOverview, SearchResult } from '../../model/search.ts';
import { fetchJson } from '../fetch-json.ts';
import { PAGE_SIZE, parametersOf, type State } from './state.ts';

export function fetchResults(state: State, signal: AbortSignal): Promise<SearchResult> {
  return fetchJson(`/api/search?${parametersOf(state)}&limit=${PAGE_SIZE}`, { signal });
}

export function fetchOverview(signal: AbortSignal): Promise<IndexOverview> {
  return fetchJson('/api/search/index', { signal });
}
