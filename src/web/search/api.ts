import type { IndexOverview, SearchResult } from '../../model/search.ts';
import { ask } from '../ask.ts';
import { PAGE_SIZE, parametersOf, type State } from './state.ts';

export function fetchResults(state: State, signal: AbortSignal): Promise<SearchResult> {
  return ask(`/api/search?${parametersOf(state)}&limit=${PAGE_SIZE}`, { signal });
}

export function fetchOverview(signal: AbortSignal): Promise<IndexOverview> {
  return ask('/api/search/index', { signal });
}
