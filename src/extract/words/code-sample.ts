import { Mark, type SnapshotElement, tokenOf } from '../../model/snapshot.ts';
import { isCodeDecoration } from '../article/code.ts';
import { isCode } from '../tree.ts';
import { isAriaHidden, isBlank, wrappedText } from './edits.ts';

/** A number in an element of its own at the start of a line. */
interface Opener {
  element: SnapshotElement;
  value: number;
  /** The page says that it is decoration. */
  isDeclared: boolean;
  /** It is a box or a link, which no token of a highlighter is. */
  isSetApart: boolean;
  hasPunctuation: boolean;
  /** The rest of its line. */
  code: string;
}

export interface Sample {
  openers: Opener[];
  /** The number of lines that have text but no opener. */
  unnumbered: number;
  hasTextOutsideCode: boolean;
}

/** Whether the page says that a number is decoration. */
export function isDeclared(element: SnapshotElement): boolean {
  if (element.marks & Mark.unselectable || isAriaHidden(element) || isCodeDecoration(element, undefined)) return true;
  return /user-select\s*:\s*none/i.test(element.attrs.style ?? '');
}

/** Whether the element starts with a number, or its first row does. */
export function opensWithNumber(element: SnapshotElement): boolean {
  const first = element.children.length > 1 ? firstElementOf(element) : undefined;
  return first !== undefined && (openerOf(first) ?? openerOf(firstElementOf(first))) !== undefined;
}

function firstElementOf({ children }: SnapshotElement): SnapshotElement | undefined {
  const first = children.find((node) => !isBlank(node));
  return typeof first === 'object' ? first : undefined;
}

function openerOf(element: SnapshotElement | undefined): Opener | undefined {
  const wrapped = element && wrappedText(element);
  if (!wrapped || tokenOf([wrapped.text]) !== 'number') return undefined;
  const { chain, text } = wrapped;
  return {
    element,
    value: Number.parseInt(text, 10),
    isDeclared: chain.some(isDeclared),
    isSetApart: chain.some(({ tag, marks }) => tag === 'a' || marks & Mark.box),
    hasPunctuation: /[.:|]/.test(text),
    code: '',
  };
}

/** Reads an element line by line. Outside a `pre` or `code`, it stops at the first line without a number. */
export function sampleOf(root: SnapshotElement): Sample {
  const sample: Sample = { openers: [], unnumbered: 0, hasTextOutsideCode: false };
  /** The opener of the current line. */
  let opener: Opener | undefined;
  let isAtStart = true;
  /** A box has ended since the opener. The code may well be in the next box. */
  let isPastBox = false;

  function endLine(): void {
    opener = undefined;
    isAtStart = true;
  }

  function onBoxEdge(): void {
    if (isAtStart) isPastBox = true;
    else endLine();
  }

  function onText(text: string, inCode: boolean): void {
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) (isCode(root) ? endLine : onBoxEdge)();
      if (opener) opener.code += part;
      if (part.trim() === '') continue;
      if (isAtStart && !opener) sample.unnumbered += 1;
      sample.hasTextOutsideCode ||= !inCode;
      isAtStart = false;
    }
  }

  function opensLine(element: SnapshotElement, isFirst: boolean): boolean {
    // A wrapper around nothing but a number is a blank line, unless it is the first thing in its row.
    const found = isAtStart && (isFirst || typeof element.children[0] === 'string') ? openerOf(element) : undefined;
    if (!found || (opener && !found.isDeclared && !(isPastBox && found.value === opener.value + 1))) return false;
    opener = found;
    isPastBox = false;
    sample.openers.push(found);
    return true;
  }

  function visit(element: SnapshotElement, inCode: boolean): void {
    const first = firstElementOf(element);
    for (const child of element.children) {
      if (sample.unnumbered > 0 && !isCode(root)) return;
      if (typeof child === 'string') onText(child, inCode);
      else if (child.tag === 'br') endLine();
      else if (!(child.marks & Mark.hidden)) {
        if (child.marks & Mark.block) onBoxEdge();
        if (!opensLine(child, child === first)) visit(child, inCode || isCode(child));
        if (child.marks & Mark.block) onBoxEdge();
      }
    }
  }
  visit(root, isCode(root));
  return sample;
}
