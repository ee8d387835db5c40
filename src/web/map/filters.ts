import type { MapPage } from '../../model/crawl-map.ts';
import type { PageStatus } from '../../model/link-graph.ts';
import { button, byId, element, render } from '../dom.ts';
import type { Choices } from './address.ts';
import type { Crawl } from './crawl.ts';
import { mark } from './marks.ts';
import { formatNumber, STATUS_NAMES } from './words.ts';

interface Filter {
  name: string;
  status?: PageStatus;
  passes: (page: MapPage) => unknown;
}

const FILTERS: Filter[] = [
  ...(Object.keys(STATUS_NAMES) as PageStatus[]).map(
    (status): Filter => ({ name: STATUS_NAMES[status], status, passes: ({ outcome }) => outcome === status }),
  ),
  { name: 'Orphans', passes: ({ orphan }) => orphan },
  { name: 'Redirects', passes: ({ redirectsTo }) => redirectsTo },
  { name: 'Duplicates', passes: ({ duplicateOf }) => duplicateOf },
  { name: 'Added', passes: ({ change }) => change === 'added' },
  { name: 'Removed', passes: ({ change }) => change === 'removed' },
  { name: 'Changed', passes: ({ change }) => change === 'changed' },
];

/** `pasted` is the page that the text names as an address, however that is spelled. */
export function matchingPages(crawl: Crawl, { show, find = '' }: Choices, pasted?: string): MapPage[] {
  const filter = FILTERS.find(({ name }) => name.toLowerCase() === show);
  const pages = filter ? crawl.pages.filter(filter.passes) : crawl.pages;
  const words = find.normalize().toLowerCase().match(/\S+/g);
  if (!words) return pages;
  return pages.filter(({ url, title = '', reason = '' }) => {
    if (url === pasted) return true;
    const text = `${crawl.nameOf(url)} ${title} ${reason}`.toLowerCase();
    return words.every((word) => text.includes(word) || (word.includes('/') && url.toLowerCase().includes(word)));
  });
}

/** The filters are the graph's legend too. One that matches no page is hidden. */
export function renderFilters({ pages }: Crawl, { show }: Choices): void {
  const chips = FILTERS.map(({ name, status, passes }) => {
    const [value, count] = [name.toLowerCase(), pages.filter(passes).length];
    const attributes = {
      class: 'chip',
      'aria-pressed': String(value === show),
      hidden: count === 0 && value !== show ? '' : undefined,
    };
    return button('show', value, attributes, status && mark(status), `${name} `, element('b', {}, formatNumber(count)));
  });
  render(byId('filters'), ...chips);
}
