import type { Snapshot, SnapshotElement } from '../model/snapshot.ts';
import type { Edits } from './words/edits.ts';
import { readFormulas } from './words/formulas.ts';
import { dropIcons, withoutGlyphs } from './words/icons.ts';
import { joinLetters } from './words/letters.ts';
import { dropLineNumbers } from './words/line-numbers.ts';
import { readPictures } from './words/pictures.ts';
import { Clue, type Clues, survey } from './words/survey.ts';

/** Each rule records its edits, and looks only where its clue is. */
const RULES = [
  [Clue.icon, dropIcons],
  [Clue.letter, joinLetters],
  [Clue.number, dropLineNumbers],
  [Clue.math, readFormulas],
  [Clue.picture, readPictures],
] as const;

/**
 * The snapshot with the words that a reader sees, where the DOM has others. Pure: subtrees that do not change are
 * shared. Elements keep their places, so that selectors match as before, except inside a formula. A picture that
 * counts as text has that text as its child.
 */
export function withWholeWords({ url, root }: Snapshot): Snapshot {
  const clues = survey(root);
  const edits: Edits = new Map();
  for (const [clue, rule] of RULES) rule(root, edits, (element) => ((clues.get(element) ?? 0) & clue) !== 0);
  const isUnchanged = edits.size === 0 && !((clues.get(root) ?? 0) & Clue.glyph);
  return { url, root: isUnchanged ? root : edited(root, edits, clues) };
}

function edited(original: SnapshotElement, edits: Edits, clues: Clues): SnapshotElement {
  const edit = edits.get(original);
  const element = edit ? { ...original, ...edit } : original;
  if (!clues.has(original)) return element;
  const children = element.children.map((child) =>
    typeof child === 'string' ? withoutGlyphs(child) : edited(child, edits, clues),
  );
  return children.every((child, index) => child === element.children[index]) ? element : { ...element, children };
}
