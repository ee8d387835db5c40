import { select } from '../extract/selector.ts';
import { elementsOf } from '../extract/tree.ts';
import { Mark, type SnapshotElement } from '../model/snapshot.ts';

/** What is hidden in these is a menu's branch, a folded section or the layout for another screen. */
const UNFOLDING = new Set([
  'nav',
  'header',
  'footer',
  'aside',
  'details',
  'dialog',
  'li',
  'button',
  'navigation',
  'banner',
  'tabpanel',
]);
/** A box with more text than this is no menu's button. */
const MAX_LABEL_CHARS = 40;

/**
 * The links in hidden boxes that nothing leads to: no menu holds them, no control can name them, and none stands before
 * them. Scripts keep their templates in such boxes, with addresses that are still to be filled in.
 */
export function linksOutOfReach(root: SnapshotElement): Set<SnapshotElement> {
  const links = new Set<SnapshotElement>();
  const walk = (parent: SnapshotElement): void => {
    const children = elementsOf(parent);
    for (const [index, child] of children.entries()) {
      if (UNFOLDING.has(child.tag) || UNFOLDING.has(child.attrs.role ?? '')) continue;
      if (!(child.marks & Mark.hidden)) walk(child);
      else if (child.tag !== 'a' && child.attrs.id === undefined && !mayOpenNext(children[index - 1] ?? parent))
        for (const link of select(child, 'a')) links.add(link);
    }
  };
  walk(root);
  return links;
}

/** A control, or a label with no blocks in it. */
function mayOpenNext(element: SnapshotElement): boolean {
  const shown = elementsOf(element).filter(({ marks }) => !(marks & Mark.hidden));
  const ownText = element.children
    .filter((child) => typeof child === 'string')
    .join('')
    .trim();
  return (
    (shown.every(({ marks }) => !(marks & Mark.block)) && ownText.length <= MAX_LABEL_CHARS) ||
    ['a', 'button', 'label'].includes(element.tag)
  );
}
