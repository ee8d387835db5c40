import type { SnapshotElement } from '../model/snapshot.ts';
import { percentDecoded } from '../model/url-parts.ts';
import { isHashRoute } from '../url/normalize.ts';
import { LinkTargets } from './link-targets.ts';
import { find } from './tree.ts';

/** What follows `#` in a link that scrolls to the heading, or nothing. `ancestors` runs from the root to its parent. */
export function anchorOf(heading: SnapshotElement, ancestors: SnapshotElement[], pageUrl: string): string {
  const ownLink = find(heading, ({ tag, attrs }) => tag === 'a' && attrs.href !== undefined)?.attrs.href ?? '';
  const targets = LinkTargets.of(ancestors[0] ?? heading);
  const name = targets.within(heading) ?? targets.beside(heading)?.name ?? '';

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

function hashPartOf(url: string): string {
  return url.includes('#') ? url.slice(url.indexOf('#')) : '';
}
