import { isPlaceholder } from '../../model/placeholder.ts';
import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';

const UNSEEN = Mark.hidden | Mark.invisible;
const texts = new WeakMap<SnapshotElement, string>();

/**
 * The later snapshot, plus what the earlier one showed and it does not: rows that a virtual list has recycled, the
 * panel of another tab. Nodes are matched by their text, since frameworks reuse elements for other content.
 */
export function merge(earlier: SnapshotElement, later: SnapshotElement): SnapshotElement {
  // What pops up over the page on a scroll or a click is no part of it.
  const marks = later.marks & Mark.fixed ? earlier.marks : earlier.marks & UNSEEN ? later.marks : earlier.marks;
  return { ...later, marks, children: mergeChildren(earlier.children, later.children) };
}

function mergeChildren(earlier: SnapshotNode[], later: SnapshotNode[]): SnapshotNode[] {
  const partners = pair(earlier, later);
  const paired = new Set(partners);
  const merged: SnapshotNode[] = [];
  let next = 0;
  const keepUpTo = (end: number): void => {
    for (; next < end; next++) {
      const node = earlier[next];
      if (node !== undefined && !paired.has(next) && isWorthKeeping(node)) merged.push(node);
    }
  };

  let upcoming = -1;
  for (const [index, node] of later.entries()) {
    // What has gone stood before what has come, up to the next node that both have.
    if (upcoming < index)
      for (upcoming = index; upcoming < later.length && partners[upcoming] === undefined; ) upcoming++;
    keepUpTo(partners[upcoming] ?? earlier.length);
    const partner = earlier[partners[index] ?? -1];
    merged.push(typeof partner === 'object' && typeof node === 'object' ? merge(partner, node) : node);
  }
  keepUpTo(earlier.length);
  return merged;
}

/** For each later node, the index of the earlier node that it continues. */
function pair(earlier: SnapshotNode[], later: SnapshotNode[]): (number | undefined)[] {
  const free = new Map<string, number[]>();
  for (let index = earlier.length - 1; index >= 0; index--) {
    const name = nameOf(earlier[index] ?? '');
    const indexes = free.get(name) ?? [];
    indexes.push(index);
    free.set(name, indexes);
  }
  const partners = later.map((node) => free.get(nameOf(node))?.pop());

  const left = [...free.values()].flat().sort((a, b) => a - b);
  const isList = left.length > 4;
  for (const [index, node] of later.entries()) {
    if (partners[index] !== undefined || typeof node === 'string') continue;
    const sameTag = left.filter((at) => (earlier[at] as Partial<SnapshotElement>).tag === node.tag);
    const match = sameTag.find((at) => continues(earlier[at] as SnapshotElement, node, isList, sameTag.length === 1));
    if (match === undefined) continue;
    partners[index] = match;
    left.splice(left.indexOf(match), 1);
  }
  return partners;
}

/** Whether two elements with different text are one container, rather than two rows or two panels. */
function continues(earlier: SnapshotElement, later: SnapshotElement, inList: boolean, isOnlyOne: boolean): boolean {
  if (earlier.tag === 'body' || earlier.tag === 'head' || earlier.tag === 'main') return true;
  const [before, after] = [textOf(earlier), textOf(later)];
  if (before !== '' && after.startsWith(before)) return true;
  if (inList) return false;
  if (isOnlyOne && (before === '' || after === '')) return true;

  const runs = new Set(runsOf(earlier));
  const shared = runsOf(later).filter((run) => runs.has(run));
  // Two rows may well share a word, such as the label of a button.
  return isOnlyOne ? shared.length > 0 && earlier.attrs.id === later.attrs.id : shared.length * 2 > runs.size;
}

function isWorthKeeping(node: SnapshotNode): boolean {
  const text = textOf(node);
  return text !== '' && !isPlaceholder(text);
}

function nameOf(node: SnapshotNode): string {
  return typeof node === 'string' ? `#${node}` : `${node.tag} ${textOf(node)}`;
}

function textOf(node: SnapshotNode): string {
  if (typeof node === 'string') return node.trim();
  const text = texts.get(node) ?? node.children.map(textOf).join('');
  texts.set(node, text);
  return text;
}

function runsOf(node: SnapshotNode): string[] {
  if (typeof node !== 'string') return node.children.flatMap(runsOf);
  return node.trim() === '' ? [] : [node.trim()];
}
