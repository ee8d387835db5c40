import type { DocumentSummary } from '../model/document.ts';
import { RenderCrawlError } from '../model/errors.ts';

const HARMLESS_PAGES = 10;
const HARMLESS_SHARE = 0.2;

/** Each site is judged alone, so that a large one cannot hide the loss of a small one. */
export function refuseMassRemoval(
  removed: readonly DocumentSummary[],
  held: readonly DocumentSummary[],
): string | undefined {
  const heldBySite = countBySite(held);
  for (const [site, count] of countBySite(removed)) {
    const total = heldBySite.get(site) ?? count;
    if (isMassRemoval(count, total)) {
      return (
        `This run would remove ${count} of the ${total} pages of ${site}, so nothing was written. ` +
        'See them with --dry-run; if they should go, run again with --force-prune.'
      );
    }
  }
  return undefined;
}

/** The same guard for a destination that has no plan of its own. */
export function assertFewRemovals(removed: number, held: number, place: string): void {
  if (!isMassRemoval(removed, held)) return;
  throw new RenderCrawlError(
    'refused',
    `This would remove ${removed} of the ${held} pages in ${place}, so nothing was written there. ` +
      'If they should go, run again with --force-prune.',
  );
}

function isMassRemoval(removed: number, held: number): boolean {
  return removed > HARMLESS_PAGES && removed / held > HARMLESS_SHARE;
}

function countBySite(pages: readonly DocumentSummary[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { site } of pages) counts.set(site, (counts.get(site) ?? 0) + 1);
  return counts;
}
