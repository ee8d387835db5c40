import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { tidy } from '../tree.ts';
import { type Edits, isAriaHidden, isBlank } from './edits.ts';
import type { HasClue } from './survey.ts';

/** What generators write when the author gave no `alt`. */
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|avif)$|^https?:/i;
/** A TeX command, an operator between two operands, or a function of one letter. */
const NOTATION = /\\[a-zA-Z]{2}|[\p{L}\d)}\]] ?[=^<>+≤≥≠≈×] ?[-\p{L}\d({\\]|_\{|^\p{L}\(\p{L}\)/u;
const PROSE_WORD = /(?<![\\{\p{L}])\p{L}{4,}/gu;
const MAX_WORDS_IN_FORMULA = 1;
const FORMULA_CLASS = /(?:^|[\s_-])(?:math|formula|equation|(?:la)?tex)(?:[\s_-]|$)/i;
/** A sentence that has begun and has not ended. */
const OPEN_SENTENCE = /[\p{L}\p{M}\p{N},:(、，：（]$/u;
const STARTS_WORD = /^[\p{L}\p{N}]/u;
const ENDS_WORD = /[\p{L}\p{N}]$/u;
const GOES_ON = /^[\p{L}\p{N}.,;:!?)。、，）]/u;

/** A picture that counts as text if the right text follows it. */
interface Candidate {
  picture: SnapshotElement;
  alt: string;
}

/** Gives a picture its `alt` as text if it is a formula, a drop cap, or stands in the middle of a sentence. */
export function readPictures(root: SnapshotElement, edits: Edits, hasClue: HasClue): void {
  const ancestors: SnapshotElement[] = [];
  /** The last text in the current box. */
  let before = '';
  let waiting: Candidate[] = [];
  let initial: Candidate | undefined;

  function endBox(): void {
    before = '';
    initial = undefined;
    if (waiting.length > 0) waiting = [];
  }

  function onText(text: string): void {
    if (initial && /^\p{Ll}/u.test(text)) edits.set(initial.picture, { children: [initial.alt], marks: 0 });
    initial = undefined;
    const after = text.trimStart();
    if (after === '') return;
    before = after;
    if (waiting.length === 0) return;
    // An icon in front of its own name adds nothing.
    for (const { picture, alt } of waiting)
      if (GOES_ON.test(after) && !after.startsWith(alt))
        edits.set(picture, { children: [STARTS_WORD.test(after) ? ` ${alt} ` : ` ${alt}`] });
    waiting = [];
  }

  function onPicture(picture: SnapshotElement): void {
    const alt = tidy(picture.attrs.alt ?? '');
    if (alt === '' || FILE_NAME.test(alt)) return;
    if (isFormula(alt, picture, ancestors.slice(-2))) {
      edits.set(picture, { children: [ENDS_WORD.test(before.slice(-2)) ? ` ${alt}` : alt] });
      onText(alt);
    } else if (before === '' && /^\p{Lu}$/u.test(alt)) {
      initial = { picture, alt };
    } else if (OPEN_SENTENCE.test(before.trimEnd().slice(-2)) && !isOrnament(picture, ancestors.at(-1))) {
      waiting.push({ picture, alt });
    }
  }

  function visit(element: SnapshotElement): void {
    const { tag, marks, children } = element;
    if (tag === 'img') return onPicture(element);
    const isEdge = tag === 'br' || (marks & Mark.box && !(marks & Mark.hidden));
    // A hidden tab may be read after all, but it is no part of the sentence around it.
    const outer = marks & Mark.hidden ? { before, waiting } : undefined;
    if (isEdge || outer) endBox();
    ancestors.push(element);
    for (const child of marks & Mark.box && !hasClue(element) ? [] : children) {
      if (typeof child === 'string') onText(child);
      else visit(child);
    }
    ancestors.pop();
    if (isEdge) endBox();
    if (outer) ({ before, waiting } = outer);
  }
  visit(root);
}

/** By its own class, or by two signs out of three: notation, the lack of prose, and the class of a wrapper. */
function isFormula(alt: string, picture: SnapshotElement, wrappers: SnapshotElement[]): boolean {
  const isNamed = ({ attrs }: SnapshotElement): boolean => FORMULA_CLASS.test(attrs.class ?? '');
  const isTerse = (alt.match(PROSE_WORD)?.length ?? 0) <= MAX_WORDS_IN_FORMULA;
  return isNamed(picture) || [NOTATION.test(alt), isTerse, wrappers.some(isNamed)].filter(Boolean).length >= 2;
}

/** Set apart from the line, declared as decoration, or the icon of a link that has a text. */
function isOrnament(picture: SnapshotElement, parent: SnapshotElement | undefined): boolean {
  const { marks, attrs } = picture;
  if (marks & Mark.block || isAriaHidden(picture) || attrs.role === 'presentation' || attrs.role === 'none')
    return true;
  return parent?.tag === 'a' && parent.children.some((node) => node !== picture && !isBlank(node));
}
