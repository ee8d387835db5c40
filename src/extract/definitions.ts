import type { SnapshotElement, SnapshotNode } from '../model/snapshot.ts';
import { percentDecoded } from '../model/url-parts.ts';
import type { LinkTargets } from './link-targets.ts';
import { elementsOf, find } from './tree.ts';

/**
 * The terms among the children of `list` that define something and can be linked to, as those of an API reference or a
 * glossary. The entries of a table of contents or an index only lead elsewhere.
 */
export function definedTerms(list: SnapshotElement, targets: LinkTargets): Set<SnapshotElement> {
  const defined = new Set<SnapshotElement>();
  /** Terms in a row share the descriptions that follow them. */
  let terms: SnapshotElement[] = [];
  let isDescribed = false;
  for (const child of elementsOf(list)) {
    if (child.tag === 'dt') {
      if (isDescribed) terms = [];
      isDescribed = false;
      terms.push(child);
    } else if (child.tag === 'dd') {
      isDescribed = true;
      if (terms.length === 0 || onlyLeadsElsewhere(child)) continue;
      for (const term of terms.splice(0)) {
        const name = targets.within(term) ?? nameInList(term, list, targets);
        if (name !== undefined && !onlyLeadsElsewhere(term, name)) defined.add(term);
      }
    }
  }
  return defined;
}

/** A marker among the terms, or the wrapper of one entry. What names the whole list does not name its first term. */
function nameInList(term: SnapshotElement, list: SnapshotElement, targets: LinkTargets): string | undefined {
  const target = targets.beside(term);
  return target?.parent === list || target?.parent.tag === 'dl' ? target.name : undefined;
}

/** Whether it has links, and no words of its own. Those of a nested list's terms are not its own. */
function onlyLeadsElsewhere(element: SnapshotElement, ownName?: string): boolean {
  const leadsElsewhere = ({ tag, attrs: { href } }: SnapshotElement): boolean =>
    tag === 'a' && href !== undefined && !(ownName !== undefined && pointsAt(href, ownName));
  const hasWords = (node: SnapshotNode): boolean =>
    typeof node === 'string'
      ? /\p{L}/u.test(node)
      : node.tag !== 'dt' && !leadsElsewhere(node) && node.children.some(hasWords);
  return !element.children.some(hasWords) && find(element, leadsElsewhere) !== undefined;
}

/** Also as a router writes it: `#/guide?id=name`. */
function pointsAt(href: string, name: string): boolean {
  const decoded = percentDecoded(href);
  return decoded.endsWith(`#${name}`) || decoded.endsWith(`=${name}`);
}
