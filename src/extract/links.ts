import { isLabelledAsAction } from '../gates/action.ts';
import type { Alternate } from '../model/language.ts';
import { LIMITS } from '../model/limits.ts';
import type { Link } from '../model/page-content.ts';
import type { Snapshot, SnapshotElement } from '../model/snapshot.ts';
import { withoutAnchor } from '../model/url-parts.ts';
import { isHashRoute, parseHttpUrl, requestUrl, urlKey } from '../url/normalize.ts';
import { withoutAnchorParameter } from './anchors.ts';
import { find, hasToken, textOf } from './tree.ts';

const METHOD_ATTRIBUTES = ['data-method', 'data-turbo-method', 'hx-delete', 'hx-post', 'hx-put', 'hx-patch'];
const CONFIRM_ATTRIBUTES = ['data-confirm', 'data-turbo-confirm', 'hx-confirm'];

/** A menu repeats its links on every page, and parsing them is much of what a page costs. */
const recentAddresses = new Map<string, string | undefined>();
const MAX_RECENT = { addresses: 5000, length: 500 };

/**
 * Every address that the page links to, hidden menus, drawings and image maps included, once each and in order.
 * The list ends one link past the limit, which is how the crawl knows that there were more.
 */
export function readLinks({ url, root }: Snapshot, followsDownloads = false): Link[] {
  const links = new Map<string, Link>();
  const ownAddresses = new Map<string, string | undefined>();
  const commands = new Set<string>();
  let followed = 0;
  let ids: Set<string> | undefined;

  function addressOf(href: string): string | undefined {
    const parsed = parseHttpUrl(href);
    if (!parsed || !isHashRoute(parsed.hash)) return parsed && requestUrl(parsed);
    // A "route" that names a part of this very page only scrolls.
    ids ??= idsOf(root);
    const scrolls = ids.has(parsed.hash.slice(1)) || sameKey(withoutAnchorParameter(parsed.href, ids), url);
    return scrolls ? undefined : requestUrl(parsed);
  }

  /** "Show" and "Delete" may share an address and differ in their method. Then it is a page, whichever comes first. */
  function addLink(element: SnapshotElement, address: string): void {
    if (followed > LIMITS.linksPerPage && !links.has(address)) return;
    const link = links.get(address) ?? { url: address, nofollow: true, isAction: true };
    links.set(address, link);
    if (link.nofollow && !hasToken(element.attrs.rel, 'nofollow')) {
      link.nofollow = false;
      followed += 1;
    }
    if (usesOtherMethod(element)) return;
    if (isCommand(element, address)) commands.add(address);
    link.isAction = commands.has(address);
  }

  function visit(element: SnapshotElement): void {
    const { tag, attrs } = element;
    // A link to a PDF file is counted even where it is not followed.
    const isWanted =
      attrs.download === undefined || followsDownloads || /^[^?#]*\.pdf(?:[?#]|$)/i.test(attrs.href ?? '');
    if (attrs.href !== undefined && (tag === 'a' || tag === 'area') && isWanted) {
      // An index links to thousands of places in a few pages.
      const href = withoutAnchor(attrs.href);
      // A link with a fragment may resolve differently on each page, so it is cached for this page only.
      const addresses = href.includes('#') || href.length > MAX_RECENT.length ? ownAddresses : recentAddresses;
      const address = addresses.has(href) ? addresses.get(href) : addressOf(href);
      if (addresses.size <= LIMITS.linksPerPage) addresses.set(href, address);
      if (address) addLink(element, address);
    }
    for (const child of element.children) if (typeof child !== 'string') visit(child);
  }

  visit(root);
  if (recentAddresses.size > MAX_RECENT.addresses) recentAddresses.clear();
  return [...links.values()];
}

/** The links, and after them the translations that are not among them. */
export function withAlternates(links: Link[], alternates: Alternate[]): Link[] {
  if (alternates.length === 0) return links;
  const added = new Set(alternates.map(({ url }) => url));
  // Language menus are often `nofollow`, which does not take back what the head says.
  const linked = links.map((link) => (added.delete(link.url) ? { ...link, nofollow: false } : link));
  return [...linked, ...[...added].map((url) => ({ url, nofollow: false, isAction: false }))];
}

function usesOtherMethod({ attrs }: SnapshotElement): boolean {
  return METHOD_ATTRIBUTES.some((name) => attrs[name] !== undefined && attrs[name].toLowerCase() !== 'get');
}

/** Whether a plain request for the link's address does something. */
function isCommand(link: SnapshotElement, address: string): boolean {
  const { attrs } = link;
  // A link that is only an icon has its name in an attribute, its own or the icon's.
  const icon = find(link, (element) => (element.attrs.alt ?? element.attrs['aria-label']) !== undefined)?.attrs;
  const labels = [textOf(link), attrs['aria-label'], attrs.title, icon?.alt ?? icon?.['aria-label']];
  if (labels.some((label) => label && isLabelledAsAction(label, address))) return true;
  return CONFIRM_ATTRIBUTES.some((name) => attrs[name] !== undefined) || /\bconfirm\(/.test(attrs.onclick ?? '');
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

/** The `href` of every link as it is written, whether or not a crawl could follow it. */
export function writtenHrefs(root: SnapshotElement): string[] {
  const hrefs = new Set<string>();
  const collect = ({ tag, attrs, children }: SnapshotElement): void => {
    if ((tag === 'a' || tag === 'area') && attrs.href) hrefs.add(attrs.href);
    for (const child of children) if (typeof child !== 'string') collect(child);
  };
  collect(root);
  return [...hrefs];
}
