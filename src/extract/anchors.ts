import type { SnapshotElement } from '../model/snapshot.ts';
import { percentDecoded } from '../model/url-parts.ts';
import { isHashRoute } from '../url/normalize.ts';
import { find, textOf } from './tree.ts';

/** What follows `#` in a link that scrolls to the heading, or nothing. `ancestors` runs from the root to its parent. */
export function anchorOf(heading: SnapshotElement, ancestors: SnapshotElement[], pageUrl: string): string {
  const ownLink = find(heading, ({ tag, attrs }) => tag === 'a' && attrs.href !== undefined)?.attrs.href ?? '';
  const id = find(heading, (element) => nameOf(element) !== '') ?? namedBefore(heading, ancestors);
  const name = id ? nameOf(id) : '';

  // Where the fragment is the router's, only the heading's own link knows how to say "this route, that heading".
  const route = hashPartOf(ownLink);
  if (name !== '' && isHashRoute(route) && percentDecoded(route).endsWith(name)) return route.slice(1);
  return isHashRoute(hashPartOf(pageUrl)) ? '' : name;
}

/** The id of the element that an anchor scrolls to. */
export function idOfAnchor(anchor: string): string {
  return isHashRoute(`#${anchor}`) ? percentDecoded(anchor.replace(/.*[=#/]/s, '')) : anchor;
}

/** For `#/guide?id=setup`, where `setup` is one of `ids`: the address of the page that it scrolls in. */
export function withoutAnchorParameter(url: string, ids: Pick<Set<string>, 'has'>): string | undefined {
  const [, before, query] = /^([^#]*#[/!][^?]*)\?(.*)$/s.exec(url) ?? [];
  if (before === undefined || query === undefined) return undefined;
  const pairs = query.split('&');
  const others = pairs.filter((pair) => {
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    // `?id=7` selects a record, though an element may well be named after it.
    return (
      !/^(id|anchor|section|heading|scrollTo)$/.test(name) || /^\d*$/.test(value) || !ids.has(percentDecoded(value))
    );
  });
  if (others.length === pairs.length) return undefined;
  return others.length > 0 ? `${before}?${others.join('&')}` : before;
}

/** A section that the heading opens, or an empty marker right before it. */
function namedBefore(heading: SnapshotElement, ancestors: SnapshotElement[]): SnapshotElement | undefined {
  let node = heading;
  for (const parent of ancestors.slice(-2).reverse()) {
    const before = parent.children.slice(Math.max(0, parent.children.indexOf(node) - 6), parent.children.indexOf(node));
    const textAt = before.findLastIndex((sibling) => textOf(sibling).trim() !== '');
    const opensParent = textAt < 0 && !['body', 'main'].includes(parent.tag);
    if (opensParent && nameOf(parent) !== '') return parent;
    const marker = before
      .slice(textAt + 1)
      .findLast((sibling) => typeof sibling !== 'string' && nameOf(sibling) !== '');
    if (typeof marker === 'object' || !opensParent) return marker as SnapshotElement | undefined;
    node = parent;
  }
  return undefined;
}

function nameOf({ tag, attrs }: SnapshotElement): string {
  return attrs.id ?? (tag === 'a' ? attrs.name : undefined) ?? '';
}

function hashPartOf(url: string): string {
  return url.includes('#') ? url.slice(url.indexOf('#')) : '';
}
