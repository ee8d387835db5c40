import { Mark, type SnapshotElement } from '../model/snapshot.ts';
import { withoutFragment } from '../model/url-parts.ts';
import { DEV_TOOLS } from './error-overlay.ts';
import { isNote } from './notes.ts';
import { find, hasToken, isMain, textOf } from './tree.ts';

const NAVIGATION_ROLES = new Set(['navigation', 'search', 'menu', 'menubar', 'toolbar', 'tooltip', 'progressbar']);
const SURROUNDING_TAGS = new Set(['header', 'footer', 'aside']);
const SURROUNDING_ROLES = new Set(['banner', 'contentinfo', 'complementary']);
const CONSENT_NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|truste|(^|[^a-z])cmp([^a-z]|$)/i;
const CONSENT_WORDS = /cookie|consent|privacy/i;
const AGREEMENT = /accept|agree|allow|got it|\bok\b|reject|decline|akzept|zustimm|acept|accett/i;
const ICON_FONT = /(^|\s)material-(icons|symbols)/;
const SKIP_LINK = /^\s*(skip|jump) to (the )?(main|content|navigation)/i;
const PAGE_SOURCE = /\.(?:mdx?|mdoc|markdown|rst|adoc)$/;
const EDIT_WORDS =
  /^\s*(?:(?:edit|improve) (?:this (?:page|doc|file)|(?:page )?on git(?:hub|lab))|suggest (?:changes|edits))/i;
const CONTENTS_CLASS = /(?:^|[\s_-])(?:toc|table-?of-?contents)(?:[\s_-]|$)/i;
const VERSION_CLASS = /doc-version-(?:banner|badge)/;
const MAX_NOTICE = 3000;

export interface Surroundings {
  /** Inside `main` or an `article`, where a header, a footer or an aside belongs to the text. */
  inContent: boolean;
  /** The length of the whole page's text. */
  pageLength(): number;
}

/** Navigation is left out of the text, but a page that has nothing else is not broken. */
export function isNavigation(element: SnapshotElement, parent: SnapshotElement | undefined, pageUrl: string): boolean {
  const { tag, attrs } = element;
  if (attrs.role !== undefined && NAVIGATION_ROLES.has(attrs.role)) return true;
  if (tag === 'a') return isPageControl(element, parent);
  return tag === 'nav' || tag === 'search' || ((tag === 'div' || tag === 'ul') && isOwnContents(element, pageUrl));
}

/** A list of the page's own headings. One that leads to other pages is content, as on the first page of a part. */
function isOwnContents(element: SnapshotElement, pageUrl: string): boolean {
  if (element.attrs.class === undefined || !CONTENTS_CLASS.test(element.attrs.class)) return false;

  const isOther = ({ tag, attrs: { href } }: SnapshotElement): boolean =>
    tag === 'a' && href !== undefined && (!/#[^/!]/.test(href) || withoutFragment(pageUrl) !== withoutFragment(href));
  return find(element, isOther) === undefined && isMostlyLinks(element);
}

/** "Previous", "Next" and "Edit this page", which themes put inside `main`. In a sentence, such a link is text. */
function isPageControl(link: SnapshotElement, parent: SnapshotElement | undefined): boolean {
  const { rel, href = '' } = link.attrs;
  const turnsPage = hasToken(rel, 'next') || hasToken(rel, 'prev');
  const editsPage = PAGE_SOURCE.test(href) && (href.includes('/edit/') || EDIT_WORDS.test(textOf(link)));
  if (!turnsPage && !editsPage) return false;
  // A teaser's heading may be the link to the next post.
  if (!parent || !(parent.marks & Mark.box) || /^h[1-6]$/.test(parent.tag)) return false;
  return !parent.children.some((child) => typeof child === 'string' && child.trim() !== '');
}

/** Whether an element is what a site puts around or over its content. */
export function isBoilerplate(element: SnapshotElement, place: Surroundings): boolean {
  const { tag, attrs, marks } = element;
  if ((tag === 'a' || tag === 'button') && !place.inContent && SKIP_LINK.test(textOf(element))) return true;
  if (tag === 'a') return isPermalink(element);
  if (tag === 'button' && /copy/i.test(`${attrs.class} ${attrs['aria-label']}`)) return true;
  if (attrs.class !== undefined && /(^|\s)copy-?(button|btn)(\s|$)/.test(attrs.class)) return true;
  if (tag === 'body' || tag === 'html') return false;
  if (DEV_TOOLS.has(tag) || (attrs.class !== undefined && marks & Mark.box && VERSION_CLASS.test(attrs.class)))
    return true;
  if (attrs.class !== undefined && marks & Mark.box && ICON_FONT.test(attrs.class)) return true;

  const isDialog =
    tag === 'dialog' || attrs.role === 'dialog' || attrs.role === 'alertdialog' || attrs['aria-modal'] === 'true';
  const floats = isDialog || (marks & Mark.fixed) !== 0;
  if (marks & Mark.block && isConsentNotice(element, floats)) return true;
  // An app may pin its whole layout, or show a route as a dialog.
  if (floats && !holdsContent(element) && 2 * textOf(element).length < place.pageLength())
    return isDialog || !place.inContent;

  if (place.inContent) return tag === 'aside' && !isNote(element) && isMostlyLinks(element);
  const surrounds = SURROUNDING_TAGS.has(tag) || (attrs.role !== undefined && SURROUNDING_ROLES.has(attrs.role));
  return surrounds && !holdsContent(element);
}

function isConsentNotice(element: SnapshotElement, floats: boolean): boolean {
  const { id, class: className, 'aria-label': label } = element.attrs;
  const isNamed = (id ?? className ?? label) !== undefined && CONSENT_NAME.test(`${id} ${className} ${label}`);
  if (!isNamed && !floats) return false;
  const text = textOf(element);
  if (text.length > MAX_NOTICE || !(isNamed || CONSENT_WORDS.test(text)) || find(element, isMain)) return false;
  const isAnswer = (control: SnapshotElement): boolean =>
    (control.tag === 'button' ||
      control.attrs.role === 'button' ||
      (control.tag === 'a' && (floats || leadsNowhere(control)))) &&
    ((floats && isNamed) || AGREEMENT.test(textOf(control)));
  return find(element, isAnswer) !== undefined;
}

function leadsNowhere({ attrs }: SnapshotElement): boolean {
  return attrs.href === undefined || /#$|^javascript:/.test(attrs.href);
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
