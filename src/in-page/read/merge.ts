import { isPlaceholder } from '../../model/placeholder.ts';
import { Mark, type SnapshotElement, type SnapshotNode } from '../../model/snapshot.ts';
import { lengthOf, saysSomething } from './shown-text.ts';
import { haveOneSource } from './snapshot.ts';

const UNSEEN = Mark.hidden | Mark.invisible;
/** A shorter text with no ellipsis may start another by chance, as `npm install` does. */
const MIN_TEASER_CHARS = 60;
const MAX_UNFOLDED_SIBLINGS = 200;
/** For each result of a merge, the later element that went into it. Merging that one again would add nothing. */
const lastMerged = new WeakMap<SnapshotElement, SnapshotElement>();
const texts = new WeakMap<SnapshotElement, string>();
const runLists = new WeakMap<SnapshotElement, string[]>();

/**
 * The later snapshot, plus what the earlier one showed and it does not: rows that a virtual list has recycled, the
 * panel of another tab. Nodes are matched by their text, since frameworks reuse elements for other content.
 */
export function merge(earlier: SnapshotElement, later: SnapshotElement): SnapshotElement {
  if (earlier === later || lastMerged.get(earlier) === later) return earlier;
  // What pops up over the page on a scroll or a click is no part of it.
  const marks = later.marks & Mark.fixed ? earlier.marks : earlier.marks & UNSEEN ? later.marks : earlier.marks;
  const children = mergeChildren(earlier.children, later.children);
  const merged = { ...later, marks, children };
  lastMerged.set(merged, later);
  return merged;
}

function mergeChildren(all: SnapshotNode[], later: SnapshotNode[]): SnapshotNode[] {
  const earlier = withoutTeasers(all, later);
  const partners = pair(earlier, later);
  const paired = new Set(partners);
  const merged: SnapshotNode[] = [];
  let next = 0;
  const keepUpTo = (end: number): void => {
    for (; next < end; next++) {
      const node = earlier[next];
      if (node !== undefined && !paired.has(next) && isWorthKeeping(node))
        merged.push(typeof node === 'string' ? `${node} ` : node);
    }
  };

  let upcoming = -1;
  for (const [index, node] of later.entries()) {
    // Removed nodes go before added ones, up to the next node that both snapshots have.
    if (upcoming < index)
      for (upcoming = index; upcoming < later.length && partners[upcoming] === undefined; ) upcoming++;
    keepUpTo(partners[upcoming] ?? earlier.length);
    const partner = earlier[partners[index] ?? -1];
    merged.push(typeof partner === 'object' && typeof node === 'object' ? merge(partner, node) : node);
  }
  keepUpTo(earlier.length);
  return merged;
}

/** A teaser is the start of a text, which a page shows until it is asked for all of it. */
function withoutTeasers(earlier: SnapshotNode[], later: SnapshotNode[]): SnapshotNode[] {
  const isShown = (node: SnapshotNode): boolean => typeof node === 'string' || !(node.marks & UNSEEN);
  const shownBefore = new Set(earlier.filter(isShown).map(textOf));
  const shownNow = later.filter(isShown).map(textOf);
  const fresh = shownNow.filter((text) => !shownBefore.has(text));
  if (fresh.length === 0 || fresh.length > MAX_UNFOLDED_SIBLINGS) return earlier;
  const stayed = new Set(shownNow);
  return earlier.filter((node) => {
    if (stayed.has(textOf(node)) || (typeof node !== 'string' && holdsBlocks(node))) return true;
    const start = textOf(node).replace(/\s*(…|\.{3})[^.…]{0,25}$/, '');
    const isCut = start.length >= (start === textOf(node) ? MIN_TEASER_CHARS : 1);
    return !isCut || !fresh.some((text) => text.length > start.length && text.startsWith(start));
  });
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
  const byOwnText = left.length > 0 && partners.includes(undefined) ? pairByOwnText(earlier, later) : [];
  for (const [index, match] of byOwnText.entries()) {
    if (match === undefined || partners[index] !== undefined || !left.includes(match)) continue;
    partners[index] = match;
    left.splice(left.indexOf(match), 1);
  }
  for (const [index, node] of later.entries()) {
    if (partners[index] !== undefined || typeof node === 'string') continue;
    const sameTag = left.filter((at) => (earlier[at] as Partial<SnapshotElement>).tag === node.tag);
    const place = { inList: isList, isOnlyOne: sameTag.length === 1, isRow: resemblesNeighbour(node, later, index) };
    const match = sameTag.find((at) => continues(earlier[at] as SnapshotElement, node, place));
    if (match === undefined) continue;
    partners[index] = match;
    left.splice(left.indexOf(match), 1);
  }
  return partners;
}

/**
 * Pairs the sections of a page that have changed inside, by the runs that no sibling has. Rows that only resemble each
 * other share none of those.
 */
function pairByOwnText(earlier: SnapshotNode[], later: SnapshotNode[]): (number | undefined)[] {
  if (Math.max(earlier.length, later.length) < 2) return [];
  const [ownersBefore, ownersNow] = [ownersOf(earlier), ownersOf(later)];
  return later.map((node, index) => {
    if (typeof node === 'string' || !holdsBlocks(node)) return undefined;
    const own = runsOf(node).filter((run) => ownersNow.get(run) === index);
    const at = own.map((run) => ownersBefore.get(run)).find((owner) => owner !== undefined && owner >= 0);
    const partner = earlier[at ?? -1];
    if (typeof partner !== 'object' || partner.tag !== node.tag) return undefined;
    const shared = own.filter((run) => ownersBefore.get(run) === at);
    const hasSameTitle = shared[0] === runsOf(node)[0] && shared[0] === runsOf(partner)[0];
    return (hasSameTitle && haveOneSource(partner, node)) || 2 * lengthOf(shared) > lengthOf(own) ? at : undefined;
  });
}

/** For each run, the index of the one node that has it, or -1 if several do. */
function ownersOf(nodes: SnapshotNode[]): Map<string, number> {
  const owners = new Map<string, number>();
  for (const [index, node] of nodes.entries()) {
    for (const run of runsOf(node)) owners.set(run, (owners.get(run) ?? index) === index ? index : -1);
  }
  return owners;
}

interface Place {
  /** Many of the earlier snapshot's nodes are unmatched. */
  inList: boolean;
  /** Just one of the unmatched nodes has this tag. */
  isOnlyOne: boolean;
  /** The element resembles its siblings, so resembling an earlier node is no sign of a match. */
  isRow: boolean;
}

/** The resemblance must hold both ways, since an article has all the words of the table of contents beside it. */
function resemblesNeighbour(element: SnapshotElement, siblings: SnapshotNode[], index: number): boolean {
  const resembles = (other: SnapshotNode): boolean =>
    typeof other !== 'string' &&
    other !== element &&
    other.tag === element.tag &&
    Math.min(overlap(other, element), overlap(element, other)) >= 0.5;
  return siblings.slice(Math.max(0, index - 2), index + 3).some(resembles);
}

/** The share of the first element's runs that the second has too. */
function overlap(element: SnapshotElement, other: SnapshotElement): number {
  const theirs = new Set(runsOf(other));
  const runs = runsOf(element);
  return runs.filter((run) => theirs.has(run)).length / (runs.length || 1);
}

/** Whether two elements with different text are one container, rather than two rows or two panels. */
function continues(earlier: SnapshotElement, later: SnapshotElement, { inList, isOnlyOne, isRow }: Place): boolean {
  if (earlier.tag === 'body' || earlier.tag === 'head' || earlier.tag === 'main') return true;
  const [before, after] = [runsOf(earlier), runsOf(later)];
  if (before.length === 0 || after.length === 0) return isOnlyOne && !inList;
  if (before[0] === after[0] && (isWithin(before, after) || isWithin(after, before))) return true;
  // Merging two lines, or two code samples, would shuffle their words.
  if (isRow || !holdsBlocks(later)) return false;
  if ((isOnlyOne || isWithin(after, before)) && haveOneSource(earlier, later)) return true;
  if (inList) return false;

  const shared = overlap(earlier, later);
  // Two rows may well share a word, such as the label of a button.
  return isOnlyOne ? shared > 0 && earlier.attrs.id === later.attrs.id : shared > 0.5;
}

/** Whether `whole` has all of `part` in the same order: the element has only unfolded, or folded. */
function isWithin(part: string[], whole: string[]): boolean {
  let found = 0;
  for (const run of whole) if (run === part[found]) found += 1;
  return found === part.length;
}

function holdsBlocks({ tag, children }: SnapshotElement): boolean {
  const isOrHoldsBlock = (child: SnapshotNode): boolean =>
    typeof child !== 'string' && textOf(child) !== '' && ((child.marks & Mark.block) !== 0 || holdsBlocks(child));
  return tag !== 'pre' && children.some(isOrHoldsBlock);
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

/** The runs of text below a node that say something, hidden ones too. */
function runsOf(node: SnapshotNode): string[] {
  if (typeof node === 'string') return saysSomething(node) ? [node.trim()] : [];
  const runs = runLists.get(node) ?? node.children.flatMap(runsOf);
  runLists.set(node, runs);
  return runs;
}
