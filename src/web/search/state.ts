import { FILTERS, type Filters, MAX_COUNTED } from '../../model/search.ts';

export const PAGE_SIZE = 10;

/** All that the page shows follows from this. It is kept in the address, under the names that the API takes. */
export interface State extends Filters {
  q: string;
  page: number;
}

export function stateOf(queryString: string): State {
  const parameters = new URLSearchParams(queryString);
  const page = Number(parameters.get('page'));
  const state: State = {
    q: parameters.get('q') ?? '',
    page: Number.isInteger(page) && page >= 1 && page <= MAX_COUNTED / PAGE_SIZE ? page : 1,
  };
  for (const name of FILTERS) state[name] = parameters.get(name) || undefined;
  return state;
}

export function parametersOf({ q, page, ...filters }: State): URLSearchParams {
  const all = Object.entries({ q, ...filters, page: page > 1 ? String(page) : undefined });
  return new URLSearchParams(all.flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export function addressOf(state: State): string {
  const parameters = String(parametersOf(state));
  return parameters ? `/?${parameters}` : '/';
}
