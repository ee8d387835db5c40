import { Mark, type SnapshotElement } from '../model/snapshot.ts';
import { anchorOf } from './anchors.ts';
import type { Heading } from './article/article-writer.ts';
import { definedTerms } from './definitions.ts';
import { LinkTargets } from './link-targets.ts';
import { isNote } from './notes.ts';
import { isFrame, isHeadingTag } from './tree.ts';

const MAX_LEVEL = 6;
/** A heading inside one of these heads nothing that follows it, as in HTML's outline. */
const SECTIONING = new Set('article aside blockquote dd details dialog fieldset figure li nav section td'.split(' '));

/** For the root of each page that has a `dt`, the levels of its terms. */
const termLevels = new WeakMap<SnapshotElement, Map<SnapshotElement, number>>();

/** The section that a heading or a defined term opens, if any. `ancestors` runs from the root to its parent. */
export function headingOf(
  element: SnapshotElement,
  ancestors: SnapshotElement[],
  pageUrl: string,
): Heading | undefined {
  const level = levelOf(element) ?? (element.tag === 'dt' ? levelOfTerm(element, ancestors[0] ?? element) : undefined);
  return level === undefined ? undefined : { level, anchor: anchorOf(element, ancestors, pageUrl) };
}

function levelOf({ tag, attrs }: SnapshotElement): number | undefined {
  if (isHeadingTag(tag)) return Number(tag[1]);
  if (attrs.role !== 'heading') return undefined;
  return Math.min(MAX_LEVEL, Math.max(1, Math.trunc(Number(attrs['aria-level']) || 2)));
}

function levelOfTerm(term: SnapshotElement, root: SnapshotElement): number | undefined {
  const levels = termLevels.get(root) ?? readTermLevels(root);
  termLevels.set(root, levels);
  return levels.get(term);
}

/** A defined term is one level below the heading that it stands under, or below the term whose description holds it. */
function readTermLevels(root: SnapshotElement): Map<SnapshotElement, number> {
  const levels = new Map<SnapshotElement, number>();
  const targets = LinkTargets.of(root);

  /** Takes the level of the section that is open before the element, and returns that of the one open after it. */
  function visit(element: SnapshotElement, outer: number): number {
    let level = outer;
    let terms: Set<SnapshotElement> | undefined;
    /** Of the term that the next `dd` describes. */
    let termLevel: number | undefined;
    let previous = '';
    for (const child of isFrame(element) ? [] : element.children) {
      if (typeof child === 'string') continue;
      if (child.tag === 'dt') {
        terms ??= definedTerms(element, targets);
        if (previous === 'dd') termLevel = undefined;
        if (terms.has(child)) {
          termLevel = Math.min(MAX_LEVEL, level + 1);
          levels.set(child, termLevel);
        }
      }
      if (child.tag === 'dt' || child.tag === 'dd') previous = child.tag;
      const after = levelOf(child) ?? visit(child, child.tag === 'dd' ? (termLevel ?? level) : level);
      if (after !== level && !(child.marks & Mark.hidden) && !SECTIONING.has(child.tag) && !isNote(child))
        level = after;
    }
    return level;
  }

  visit(root, 1);
  return levels;
}
