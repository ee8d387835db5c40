import { FILTERS, type FilterName, type Filters, type IndexOverview } from '../../model/search.ts';
import { byId } from '../dom.ts';
import { languageName } from '../hit-parts.ts';

function selectFor(name: FilterName): HTMLSelectElement {
  return byId(name);
}

export function chosenFilters(): Filters {
  return Object.fromEntries(FILTERS.map((name) => [name, selectFor(name).value || undefined]));
}

/** A filter shows if it offers a choice, or if the address sets it. */
export function showFilters(chosen: Filters, offered?: IndexOverview['filters']): void {
  for (const name of FILTERS) {
    const select = selectFor(name);
    const values = [...new Set([...(offered?.[name] ?? []), chosen[name] ?? ''])].filter(Boolean);
    // Replacing the options would close a list that is open.
    if (
      values.join() !==
      Array.from(select.options, ({ value }) => value)
        .slice(1)
        .join()
    ) {
      select.length = 1;
      select.append(...values.map((value) => new Option(labelOf(name, value), value)));
    }
    select.value = chosen[name] ?? '';
    select.hidden = values.length < 2 && !chosen[name];
  }
}

function labelOf(name: FilterName, value: string): string {
  return name === 'lang' ? languageName(value, 'en') : value.replace(/^https:\/\//, '');
}
