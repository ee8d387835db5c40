import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { elementsOf } from '../tree.ts';
import { type Edits, isAriaHidden, isBlank } from './edits.ts';
import type { HasClue } from './survey.ts';

/** The signs between the parts of these elements, for a formula on one line. */
const SIGNS = new Map(
  Object.entries({ msup: '^', msub: '_', msubsup: '_^', mfrac: '/', munder: '_', munderover: '_^' }),
);
const SEPARATORS = new Map(Object.entries({ mtable: '; ', mtr: ', ' }));
const UNSHOWN = new Set(['annotation', 'annotation-xml', 'mphantom']);
/** Function application, invisible times and the like. */
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;

/**
 * Makes one text of each MathML formula. KaTeX, MathJax and Wikipedia give a formula twice: drawn, which they hide from
 * screen readers, and as MathML, which they hide from the eye. A drawing's text is in pieces, so the MathML is read,
 * unless the drawing is a picture.
 */
export function readFormulas(root: SnapshotElement, edits: Edits, hasClue: HasClue): void {
  function visit(element: SnapshotElement): void {
    if (!hasClue(element)) return;
    if (element.tag === 'math') {
      edits.set(element, { children: [lineOf(element)], marks: (element.marks & Mark.hidden) | boxOf(element) });
      return;
    }
    const pair = pairOf(element);
    if (!pair) {
      for (const child of element.children) if (typeof child !== 'string') visit(child);
    } else if (pair.drawing.tag === 'img') {
      edits.set(pair.math, { children: [] });
    } else {
      edits.set(pair.drawing, { children: [], marks: 0 });
      edits.set(pair.holder, { marks: 0 });
      edits.set(pair.math, { children: [lineOf(pair.math)], marks: boxOf(pair.math) });
    }
  }
  visit(root);
}

function pairOf(element: SnapshotElement): Record<'drawing' | 'holder' | 'math', SnapshotElement> | undefined {
  const { children } = element;
  if (children.length < 2 || children.length > 5) return undefined;
  const drawing = children.find((node) => typeof node !== 'string' && isAriaHidden(node));
  if (typeof drawing !== 'object') return undefined;
  const [holder, other] = children.filter((node) => node !== drawing && !isBlank(node));
  if (typeof holder !== 'object' || other !== undefined) return undefined;
  const math = [holder, ...elementsOf(holder)].find(({ tag }) => tag === 'math');
  return math && { drawing, holder, math };
}

function boxOf({ attrs }: SnapshotElement): number {
  return attrs.display === 'block' ? Mark.box | Mark.block : 0;
}

function lineOf(node: SnapshotNode): string {
  if (typeof node === 'string') return node.replace(INVISIBLE_OPERATORS, ' ');
  const { tag, children } = node;
  if (UNSHOWN.has(tag)) return '';
  if (tag === 'mspace') return ' ';
  const parts = children.filter((child) => !isBlank(child) || tag === 'mtext').map(lineOf);
  const signs = SIGNS.get(tag);
  if (signs) return parts.map((part, index) => (signs[index - 1] ?? '') + grouped(part)).join('');
  const text = parts.join(SEPARATORS.get(tag) ?? '');
  return tag === 'msqrt' ? `√${grouped(text)}` : text;
}

function grouped(part: string): string {
  return /^(?:.|[\p{L}\d.]*|\([^()]*\))$/u.test(part.trim()) ? part.trim() : `(${part})`;
}
