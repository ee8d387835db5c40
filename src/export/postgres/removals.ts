import { assertFewRemovals } from '../../publish/plan/mass-loss.ts';
import type { SiteUrls } from './url-rows.ts';

/** A row of `urls` as the database has it. */
export interface HeldUrl {
  id: string;
  url: string;
  source: string;
  linksHash: string | null;
  /** Of its row in `crawled_pages`, if it has one. */
  pageHash: string | null;
}

export interface RemovalRules {
  /** Whether a URL is this job's to judge. */
  covers?: (url: string) => boolean;
  /** The URLs of stored pages that a pipeline's conditions leave out. No plan has weighed their removal. */
  leftOut?: ReadonlySet<string>;
  forcePrune: boolean;
}

/**
 * What this store wrote and no longer has, a plan has removed on evidence. Of what another wrote, as on a CI runner
 * that starts empty, it may just never have heard; so those rows go only by the rules that a plan would apply.
 */
export function planRemovals(
  held: HeldUrl[],
  { site, source, rows, unread, isExhaustive }: SiteUrls,
  pageIds: ReadonlySet<string>,
  { covers = () => true, leftOut, forcePrune }: RemovalRules,
): { urls: string[]; pages: string[] } {
  const isLost = (row: HeldUrl): boolean => !rows.has(row.id) && (row.source === source || isExhaustive);
  const unwanted = held.filter(({ id, url }) => !pageIds.has(id) && (forcePrune || !unread.has(id)) && covers(url));
  const pages = unwanted.filter((row) => row.pageHash !== null && (rows.has(row.id) || isLost(row)));

  const unplanned = pages.filter((row) => row.source !== source || leftOut?.has(row.url));
  const total = held.filter(({ pageHash }) => pageHash !== null).length;
  if (!forcePrune) assertFewRemovals(unplanned.length, total, `PostgreSQL for ${site}`);
  return { urls: unwanted.filter(isLost).map(({ id }) => id), pages: pages.map(({ id }) => id) };
}
