/**
 * What pressing a control did:
 * - `added`: the page shows more text or links
 * - `nothing`: it does not
 * - `popup`: something opened over the page
 * - `action`: the page tried to write, to copy or to submit a form, and was kept from it
 * - `left`: the page went for another address, or another view took its place
 */
export type PressEffect = 'added' | 'nothing' | 'popup' | 'action' | 'left';

/** All presses on one page that had the same effect on controls of one kind. */
export interface PressReport {
  /** Of the first of them. */
  label: string;
  effect: PressEffect;
  presses: number;
  /** What they added to the page's text, and to its links. */
  characters: number;
  links: number;
}

/** Why a page was left while it may have had more to show. */
export const PARTLY_READ = {
  time: 'its time ran out',
  presses: 'its controls went on adding past the budget',
  scrolling: 'it went on growing past the budget for scrolling',
  hang: 'a control makes it hang',
} as const;

/** What a page holds that was not read. */
export interface Unread {
  partly?: keyof typeof PARTLY_READ;
  /** The origins of frames that show another site. */
  frames?: string[];
  /** How many controls it has, if none of them showed more or led to an address. */
  controls?: number;
}

/** What labels of one purpose share: "Copy" of "Copy link to page", and "0" of every page number. */
export function labelStem(label: string): string {
  const [word = label.trim()] = /[\p{L}\p{M}]+|\p{N}+/u.exec(label) ?? [];
  return word.slice(0, 12).replace(/\p{N}+/u, '0');
}
