import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { elementsOf, find, isCode } from '../tree.ts';
import { isDeclared, opensWithNumber, type Sample, sampleOf } from './code-sample.ts';
import { type Edits, isBlank } from './edits.ts';
import type { HasClue } from './survey.ts';

/** What follows the numbers in a sample of data, such as a list or a CSV file. */
const SEPARATOR = /^[\s.,:;)|]/;

/** Empties the line numbers of code samples, whether each opens its line or all stand in a gutter beside the code. */
export function dropLineNumbers(root: SnapshotElement, edits: Edits, hasClue: HasClue): void {
  function drop(element: SnapshotElement): void {
    // An empty cell or `div` would still be a column or a line.
    edits.set(element, { children: [], marks: element.tag === 'span' || element.tag === 'a' ? 0 : Mark.hidden });
  }

  /** Returns whether the element's text is nothing but numbers, or `undefined` if it has none. */
  function visit(element: SnapshotElement, parent: SnapshotElement | undefined, inCode: boolean): boolean | undefined {
    if (!hasClue(element)) return element.children.length > 0 ? false : undefined;
    let gutters: SnapshotElement[] | undefined;
    let isNumbers: boolean | undefined;
    for (const child of element.children) {
      const isElement = typeof child !== 'string';
      const found = isElement ? visit(child, element, inCode || isCode(element)) : isOnlyNumbers(child);
      if (found && isElement) (gutters ??= []).push(child);
      if (found !== undefined) isNumbers = found && isNumbers !== false;
    }
    if (isNumbers !== false) return isNumbers;

    if (gutters?.length === 1 && gutters[0] && isGutter(gutters[0], element)) drop(gutters[0]);
    if (!inCode && (isCode(element) || (opensWithNumber(element) && !hasHeader(parent)))) {
      const sample = sampleOf(element);
      const isNumbered = isCode(element) ? hasLineNumbers(sample) : isNumberedCode(sample);
      if (isNumbered) for (const opener of sample.openers) drop(opener.element);
    }
    return false;
  }
  visit(root, undefined, false);
}

function isOnlyNumbers(text: string): boolean | undefined {
  if (/[^\d\s]/.test(text)) return false;
  return text.trim() === '' ? undefined : true;
}

function countsUp(values: number[]): boolean {
  return values.every((value, index) => (index === 0 ? value > 0 : value - 1 === values[index - 1]));
}

/** In a `pre`, the numbers are not the sample's own if the page says so, or if they count its lines and stand apart. */
function hasLineNumbers({ openers, unnumbered }: Sample): boolean {
  if (!openers.some(({ code }) => code.trim() !== '')) return false;
  if (openers.every((opener) => opener.isDeclared)) return true;
  if (unnumbered > 0 || openers.length < 2 || !countsUp(openers.map(({ value }) => value))) return false;
  return openers.some(
    ({ isSetApart, hasPunctuation, code }) => isSetApart || !(hasPunctuation || SEPARATOR.test(code)),
  );
}

/** Elsewhere, numbered rows are a table or a list, unless the page says otherwise or each is a line of code. */
function isNumberedCode({ openers, unnumbered, hasTextOutsideCode }: Sample): boolean {
  if (unnumbered > 0 || openers.length < 2 || !countsUp(openers.map(({ value }) => value))) return false;
  if (openers.every((opener) => opener.isDeclared)) return true;
  return !hasTextOutsideCode && openers.some(({ code }) => /\S\s+\S/.test(code));
}

function hasHeader(table: SnapshotElement | undefined): boolean {
  return table?.tag === 'table' && elementsOf(table).some(({ tag }) => tag === 'thead');
}

/** Whether an element that holds only numbers counts the lines of the code beside it. */
function isGutter(gutter: SnapshotElement, parent: SnapshotElement): boolean {
  const values = textsOf(gutter)
    .flatMap((text) => text.trim().split('\n'))
    .map(Number);
  const declared = find(gutter, isDeclared) !== undefined;
  if (!countsUp(values) || values.length < (declared ? 1 : 2)) return false;

  const siblings = parent.children.filter((node) => !isBlank(node));
  const at = siblings.indexOf(gutter);
  const code = [siblings[at + 1], siblings[at - 1]].find((node) => typeof node === 'object' && find(node, isCode));
  if (code === undefined) return false;
  const isLeftColumn = at === 0 && siblings.length === 2;
  const hasPre = typeof code === 'object' && find(code, ({ tag }) => tag === 'pre') !== undefined;
  if (values.length > 1 && (declared || (isLeftColumn && hasPre && gutter.tag === 'td'))) return true;
  // A gutter may also count a last line that is empty.
  const spare = values.length - countLines(code);
  if (spare !== 0 && spare !== 1) return false;
  // Numbers next to a sample may be what it prints, but then they are a sample too, or plain text.
  const hasElementForEach = elementsOf(gutter).filter(({ children }) => children.length > 0).length === values.length;
  return declared || isLeftColumn || (hasElementForEach && !isCode(gutter));
}

function textsOf(node: SnapshotNode): string[] {
  if (typeof node === 'string') return isBlank(node) ? [] : [node];
  return node.marks & Mark.hidden ? [] : node.children.flatMap(textsOf);
}

/** From the first line with text to the last. */
function countLines(code: SnapshotNode): number {
  const parts: string[] = [];
  function write(node: SnapshotNode): void {
    if (typeof node === 'string') parts.push(node);
    else if (node.tag === 'br') parts.push('\n');
    else if (!(node.marks & Mark.hidden)) {
      const start = parts.length;
      node.children.forEach(write);
      if (node.marks & Mark.block && (parts.length === start || !parts.at(-1)?.endsWith('\n'))) parts.push('\n');
    }
  }
  write(code);
  return parts.join('').trim().split('\n').length;
}
