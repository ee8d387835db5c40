import type { DocumentSummary } from '../../model/document.ts';
import { RenderCrawlError } from '../../model/errors.ts';

/** A loss is a mass loss if it meets either rule: at least `pages` pages, and more than `share` of the site's. */
const MANY_OF_ANY_SITE = { pages: 11, share: 0.2 };
const HALF_OF_A_SMALL_SITE = { pages: 3, share: 0.49 };
const MAX_TEXT_SHARE = 0.3;

export interface Loss {
  page: DocumentSummary;
  /** How many of its characters go. */
  lost: number;
  /** Most of its main text goes, however little of its whole text that is. */
  isHalved?: boolean;
}

/**
 * Such as "12 of the 40 pages of X", or nothing if no site loses much. Each site is judged alone, so that a large one
 * cannot hide the loss of a small one.
 */
export function describeMassLoss(losses: readonly Loss[], pages: readonly DocumentSummary[]): string | undefined {
  for (const site of new Set(losses.map(({ page }) => page.site))) {
    const [lost, all] = [losses.filter(({ page }) => page.site === site), pages.filter((page) => page.site === site)];
    const lostPages = lost.filter((loss) => loss.isHalved || 2 * loss.lost >= loss.page.textLength).length;
    if ([MANY_OF_ANY_SITE, HALF_OF_A_SMALL_SITE].some((much) => reaches(much, lostPages, all.length)))
      return `${lostPages} of the ${all.length} pages of ${site}`;

    // One long page may be much of a small site's text, and is still one page.
    const [largest = 0, ...others] = lost.map((loss) => loss.lost).sort((a, b) => b - a);
    const text = sum(all.map(({ textLength }) => textLength));
    if (sum(others) > MAX_TEXT_SHARE * text)
      return `${Math.round((100 * (largest + sum(others))) / text)}% of the text of ${site}`;
  }
  return undefined;
}

/** The guard of a destination that has no plan of its own. It cannot tell a move, so it leaves small sites to the plan. */
export function assertFewRemovals(removed: number, held: number, place: string): void {
  if (!reaches(MANY_OF_ANY_SITE, removed, held)) return;
  throw new RenderCrawlError(
    'refused',
    `This would remove ${removed} of the ${held} pages in ${place}, so nothing was written there. ` +
      'If they should go, run again with --force-prune.',
  );
}

function reaches({ pages, share }: typeof MANY_OF_ANY_SITE, count: number, total: number): boolean {
  return count >= pages && count > share * total;
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
