import { createHash } from 'node:crypto';

/** A place in the book: the start of a chapter, or the element with this `id` in it. */
export interface Place {
  chapter: number;
  anchor: string;
}

/**
 * The book is printed in parts, so Chromium cannot link one chapter to another. It prints links to this dummy site,
 * which the binding turns into jumps.
 */
const BOOK = 'https://book.invalid/';

/** Serves as an `id` and as the name of a PDF destination, so it has only letters, digits and `-`. */
export function nameOf({ chapter, anchor }: Place): string {
  return anchor === '' ? `c${chapter}` : `c${chapter}-${createHash('sha1').update(anchor).digest('hex').slice(0, 12)}`;
}

export function linkTo(place: Place): string {
  return BOOK + nameOf(place);
}

/** The names that a link may mean, best first: a chapter's start stands in for an anchor that it lacks. */
export function namesIn(link: string): string[] | undefined {
  if (!link.startsWith(BOOK)) return undefined;
  const name = link.slice(BOOK.length);
  return [name, name.replace(/-.*/, '')];
}
