import { Mark, type SnapshotElement } from '../model/snapshot.ts';
import { DEV_TOOLS } from './error-overlay.ts';
import { isNote } from './notes.ts';
import { find, isMain, textOf } from './tree.ts';

const NAVIGATION_ROLES = new Set(['navigation', 'search', 'menu', 'menubar', 'toolbar', 'tooltip', 'progressbar']);
const SURROUNDING_TAGS = new Set(['header', 'footer', 'aside']);
const SURROUNDING_ROLES = new Set(['banner', 'contentinfo', 'complementary']);
/** It serves other languages too, since most have borrowed "cookie". */
const CONSENT = /cookie|consent|privacy/i;
const MAX_NOTICE_CHARS = 3000;

export interface Surroundings {
  /** Inside `main` or an `article`, where a header, a footer or an aside belongs to the text. */
  inContent: boolean;
  /** The length of the whole page's text. */
  pageLength(): number;
}

/** Navigation is left out of the text, but a page that has nothing else is not broken. */
export function isNavigation({ tag, attrs }: SnapshotElement): boolean {
  return tag === 'nav' || tag === 'search' || (attrs.role !== undefined && NAVIGATION_ROLES.has(attrs.role));
}

/** Whether an element is what a site puts around or over its content. */
export function isBoilerplate(element: SnapshotElement, place: Surroundings): boolean {
  const { tag, attrs, marks } = element;
  if (tag === 'a') return isPermalink(element);
  if (tag === 'button' && /copy/i.test(`${attrs.class} ${attrs['aria-label']}`)) return true;
  if (attrs.class !== undefined && /(^|\s)copy-?(button|btn)(\s|$)/.test(attrs.class)) return true;
  if (tag === 'body' || tag === 'html') return false;
  if (DEV_TOOLS.has(tag)) return true;

  const isDialog =
    tag === 'dialog' || attrs.role === 'dialog' || attrs.role === 'alertdialog' || attrs['aria-modal'] === 'true';
  const floats = isDialog || (marks & Mark.fixed) !== 0;
  if (floats && asksForConsent(element)) return true;
  // An app may pin its whole layout, or show a route as a dialog.
  if (floats && !holdsContent(element) && 2 * textOf(element).length < place.pageLength())
    return isDialog || !place.inContent;

  if (place.inContent) return tag === 'aside' && !isNote(element) && isMostlyLinks(element);
  const surrounds = SURROUNDING_TAGS.has(tag) || (attrs.role !== undefined && SURROUNDING_ROLES.has(attrs.role));
  return surrounds && !holdsContent(element);
}

/** On a thin page such a notice is most of the text, so its size does not give it away. */
function asksForConsent(overlay: SnapshotElement): boolean {
  const text = textOf(overlay);
  if (text.length > MAX_NOTICE_CHARS || !CONSENT.test(text) || holdsContent(overlay)) return false;
  return find(overlay, ({ tag, attrs }) => tag === 'button' || tag === 'a' || attrs.role === 'button') !== undefined;
}

/** A header may hold the page's title and its lead. If the whole site repeats them, they are dropped later. */
function holdsContent(element: SnapshotElement): boolean {
  return find(element, (inner) => isMain(inner) || (inner.tag === 'h1' && !isMostlyLinks(inner))) !== undefined;
}

export function isPermalink({ attrs, children }: SnapshotElement): boolean {
  return (
    children.length <= 3 &&
    attrs.href?.includes('#') === true &&
    /^\s*(¶|#|§|🔗)\s*$/u.test(children.map(textOf).join(''))
  );
}

function isMostlyLinks(element: SnapshotElement): boolean {
  const lengthOf = (node: SnapshotElement): number => textOf(node).replace(/\s+/g, '').length;
  const linked = (node: SnapshotElement): number =>
    node.tag === 'a' && node.attrs.href !== undefined
      ? lengthOf(node)
      : node.children.reduce((sum, child) => sum + (typeof child === 'string' ? 0 : linked(child)), 0);
  return linked(element) > 0.8 * lengthOf(element);
}
