import { isHashRoute, parseHttpUrl, requestUrl, urlKey } from '../gates/normalize.ts';
import type { Link } from '../model/reading.ts';
import type { Snapshot, SnapshotElement } from '../model/snapshot.ts';
import { withoutAnchorParameter } from './anchors.ts';
import { find, hasToken, textOf } from './tree.ts';

const ACTION_ATTRIBUTES = [
  'data-method',
  'data-turbo-method',
  'data-confirm',
  'data-turbo-confirm',
  'hx-delete',
  'hx-post',
];
const SIGN_OUT = /^\s*(sign|log)[ -]?(out|off)\s*$/i;

/** Every address that the page links to, hidden menus, drawings and image maps included, once each and in order. */
export function readLinks({ url, root }: Snapshot): Link[] {
  const links = new Map<string, Link>();
  const addresses = new Map<string, string | undefined>();
  let ids: Set<string> | undefined;

  function addressOf(href: string): string | undefined {
    const parsed = parseHttpUrl(href);
    if (!parsed || !isHashRoute(parsed.hash)) return parsed && requestUrl(parsed);
    // A "route" that names a part of this very page only scrolls.
    ids ??= idsOf(root);
    const scrolls = ids.has(parsed.hash.slice(1)) || sameKey(withoutAnchorParameter(parsed.href, ids), url);
    return scrolls ? undefined : requestUrl(parsed);
  }

  function visit(element: SnapshotElement): void {
    const { tag, attrs } = element;
    if (attrs.href !== undefined && (tag === 'a' || tag === 'area') && attrs.download === undefined) {
      // An index links to thousands of places in a few pages.
      const href = attrs.href.replace(/#(?![/!]).*/s, '');
      if (!addresses.has(href)) addresses.set(href, addressOf(href));
      const address = addresses.get(href);
      const known = address === undefined ? undefined : links.get(address);
      const nofollow = hasToken(attrs.rel, 'nofollow');
      if (known) known.nofollow &&= nofollow;
      else if (address) links.set(address, { url: address, nofollow, isAction: isAction(element) });
    }
    for (const child of element.children) if (typeof child !== 'string') visit(child);
  }

  visit(root);
  return [...links.values()];
}

function isAction(link: SnapshotElement): boolean {
  const isMarked = ACTION_ATTRIBUTES.some(
    (name) => link.attrs[name] !== undefined && link.attrs[name].toLowerCase() !== 'get',
  );
  return isMarked || SIGN_OUT.test(textOf(link));
}

function sameKey(url: string | undefined, other: string): boolean {
  return url !== undefined && urlKey(url) === urlKey(other);
}

function idsOf(root: SnapshotElement): Set<string> {
  const ids = new Set<string>();
  find(root, ({ attrs }) => {
    if (attrs.id) ids.add(attrs.id);
    return false;
  });
  return ids;
}
