import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { isAriaHidden, wrappedText } from './edits.ts';

/** What the rules start from. */
export const Clue = { glyph: 1, icon: 2, letter: 4, number: 8, math: 16, picture: 32 } as const;

/** The sum of the clues in and below each element that has any. */
export type Clues = ReadonlyMap<SnapshotElement, number>;

/** Whether an element or one below it has the clue that a rule starts from. */
export type HasClue = (element: SnapshotElement) => boolean;

export const MAX_LETTER_CHARS = 8;
/** The private-use area, and the high surrogates of the two private-use planes. */
const MAY_HAVE_GLYPH = /[\ue000-\uf8ff\udb80-\udbff]/;
const NUMBERS = /^\s*\d[\d\s]*(?:[.:|]\s*)?$/;
const LAST_DIGIT = '9'.charCodeAt(0);

/** The one walk through the whole tree. Most of a page has no clue, and the rules pass over that. */
export function survey(root: SnapshotElement): Clues {
  const clues = new Map<SnapshotElement, number>();

  function visit(element: SnapshotElement): number {
    let found = ownClues(element);
    for (const child of element.children) {
      if (typeof child !== 'string') found |= visit(child);
      else if (MAY_HAVE_GLYPH.test(child)) found |= Clue.glyph;
      else if (startsLikeNumber(child) && NUMBERS.test(child)) found |= Clue.number;
    }
    if (found !== 0) clues.set(element, found);
    return found;
  }
  visit(root);
  return clues;
}

/** Quicker than the pattern: digits and white space come before all letters. */
function startsLikeNumber(text: string): boolean {
  const code = text.charCodeAt(0);
  return code === 0xa0 || (code <= LAST_DIGIT && (text.length > 1 || code > 0x2f));
}

function ownClues(element: SnapshotElement): number {
  const { tag, marks, children } = element;
  if (tag === 'img') return element.attrs.alt ? Clue.picture : 0;
  if (tag === 'math') return Clue.math;
  if (children.length !== 1) return 0;
  const isIcon = marks & Mark.icon || (typeof children[0] === 'string' && isAriaHidden(element));
  const mayBeLetter = marks & Mark.box && tag !== 'td' && tag !== 'li' && tag !== 'p';
  const isLetter = mayBeLetter && (wrappedText(element)?.text.length ?? Infinity) <= MAX_LETTER_CHARS;
  return (isIcon ? Clue.icon : 0) | (isLetter ? Clue.letter : 0);
}
