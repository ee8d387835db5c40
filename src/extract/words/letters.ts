import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { isHeadingTag } from '../tree.ts';
import { type Edits, isBlank, wrappedText } from './edits.ts';
import { type HasClue, MAX_LETTER_CHARS } from './survey.ts';

const BOXED = Mark.box | Mark.block;
/** Tags that only carry a style. A cell, a key or a link with one letter is a thing of its own. */
const STYLE_TAGS = new Set(['span', 'div', 'b', 'i', 'em', 'strong', 'big', 'font']);
const CHARACTER = /^(?:\S\p{M}*|\s+)$/u;
/** A letter, perhaps after a quotation mark or before an apostrophe. */
const INITIAL = /^\s*\p{P}{0,2}[\p{Lu}\p{Lo}]\p{M}*['’]?$/u;
/** The rest of a word in small letters or in capitals, or the space after a word of one letter. Not a name in code. */
const REST_OF_WORD = /^(?:\s|['’]?(?:[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+)(?![\p{L}\p{M}\d_(]))/u;

interface Letter {
  /** The elements around it, from the outside in. */
  chain: SnapshotElement[];
  text: string;
  isBlock: boolean;
}

/** Takes away the boxes that would split a word: that of a drop cap, and those of a text with a box for each letter. */
export function joinLetters(root: SnapshotElement, edits: Edits, hasClue: HasClue): void {
  function unbox({ chain }: Letter): void {
    for (const element of chain) edits.set(element, { marks: element.marks & ~BOXED });
  }

  function visit(parent: SnapshotElement, isInHeading: boolean): void {
    const { tag, children } = parent;
    if (tag === 'pre' || tag === 'math' || !hasClue(parent)) return;
    const inHeading = isInHeading || isHeadingTag(tag);
    if (children.some((child) => letterOf(child))) {
      const initial = dropCapOf(children);
      if (initial) unbox(initial);
      const words = runsOf(children).filter((run) => spellsWords(run, inHeading));
      for (const letter of words.flat()) unbox(letter);
      // Between the items of a flex box, white space is not drawn.
      const isAllItems = words.length === 1 && words[0]?.length === children.filter((node) => !isBlank(node)).length;
      if (isAllItems && words[0]?.[0]?.isBlock)
        edits.set(parent, { children: children.filter((node) => !isBlank(node)) });
    }
    for (const child of children) if (typeof child !== 'string') visit(child, inHeading);
  }
  visit(root, false);
}

/** A very short text in a box. */
function letterOf(node: SnapshotNode | undefined): Letter | undefined {
  if (typeof node !== 'object' || node.children.length !== 1) return undefined;
  const [child] = node.children;
  if (typeof child === 'string' && (!(node.marks & Mark.box) || child.length > MAX_LETTER_CHARS)) return undefined;
  const wrapped = STYLE_TAGS.has(node.tag) ? wrappedText(node) : undefined;
  if (!wrapped || wrapped.text.length > MAX_LETTER_CHARS) return undefined;
  const marks = wrapped.chain.reduce((all, element) => all | element.marks, 0);
  if (!(marks & Mark.box) || marks & Mark.hidden || !wrapped.chain.every(({ tag }) => STYLE_TAGS.has(tag)))
    return undefined;
  return { ...wrapped, isBlock: (node.marks & Mark.block) !== 0 };
}

function dropCapOf(children: SnapshotNode[]): Letter | undefined {
  const at = children.findIndex((node) => !isBlank(node));
  const letter = letterOf(children[at]);
  if (!letter || !INITIAL.test(letter.text)) return undefined;
  let next = children[at + 1];
  while (typeof next === 'object' && !(next.marks & Mark.box) && next.tag !== 'code') next = next.children[0];
  if (typeof next !== 'string' || !REST_OF_WORD.test(next)) return undefined;
  // Before a space, only a box that stands in running text is a drop cap.
  return /^\s/.test(next) && (isBlank(next) || letter.chain[0]?.tag === 'div') ? undefined : letter;
}

/** The series of boxes with one character each that touch each other. */
function runsOf(children: SnapshotNode[]): Letter[][] {
  const runs: Letter[][] = [[]];
  for (const child of children) {
    const run = runs.at(-1) ?? [];
    const letter = letterOf(child);
    // A `div` that takes a line is a line, while a `span` is a block because its parent is a flex box.
    const isLine = letter?.isBlock && letter.chain[0]?.tag === 'div';
    if (letter && !isLine && CHARACTER.test(letter.text)) run.push(letter);
    else if (run.length > 0 && !(isBlank(child) && run.at(-1)?.isBlock)) runs.push([]);
  }
  return runs;
}

/** Outside a heading, a row of digits is a pager or a scale, and a grid of capitals is sizes or weekdays. */
function spellsWords(run: Letter[], inHeading: boolean): boolean {
  if (run.length < 2) return false;
  const text = run.map((letter) => letter.text).join('');
  return inHeading || (run[0]?.isBlock ? /[\p{Ll}\p{Lo}]/u : /\p{L}/u).test(text);
}
