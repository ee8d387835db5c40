import { formatCount } from '../model/count.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Omission } from '../model/result.ts';

/** What the pages of a run show that it has not read. */
export function omissionsOf(pages: PageRecord[]): Omission[] {
  const urls = pages
    .filter(({ outcome }) => outcome?.kind === 'skipped' && outcome.file === 'pdf')
    .map(({ url }) => url)
    .sort();
  if (urls.length === 0) return [];
  return [
    {
      kind: 'pdf-files',
      reason: formatCount(urls.length, 'PDF file'),
      remedy: 'To index their text, add --files pdf.',
      urls,
    },
  ];
}
