import type { Clearable } from '../model/clearable.ts';
import { formatCount } from '../model/count.ts';
import { inert } from './inert.ts';
import { indent } from './lists.ts';

/** `heading` is followed by each place's name, as in "Removed from". */
export function formatCleared(heading: string, places: Clearable[]): string {
  return places
    .flatMap(({ name, sites, others = [] }) => [
      `${heading} ${inert(name)}:`,
      ...indent([
        ...sites.map(({ site, pages }) => `${inert(site)} (${formatCount(pages, 'page')})`).sort(),
        ...others,
      ]),
    ])
    .join('\n');
}
