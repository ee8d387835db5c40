import { LIMITS } from '../../model/limits.ts';
import {
  CHILDLESS,
  CODE_TAGS,
  longestValue,
  Mark,
  OMITTED,
  type SnapshotElement,
  type SnapshotNode,
  tokenOf,
} from '../../model/snapshot.ts';
import { documentElement, getComputedStyle, nodeType, runsScripts, uncurry } from '../natives.ts';
import type { Tracker } from '../tracker.ts';
import type { CopyCache } from './copy-cache.ts';
import { marksOf, tokenMarksOf } from './marks.ts';

const MIN_ROWS = 3;
const firstChild = uncurry<Node, [], Node | null>(Node.prototype, 'firstChild');
const nextSibling = uncurry<Node, [], Node | null>(Node.prototype, 'nextSibling');
const textContent = uncurry<Node, [], string>(Node.prototype, 'textContent');
const baseUri = uncurry<Node, [], string>(Node.prototype, 'baseURI');
const localName = uncurry<Element, [], string>(Element.prototype, 'localName');
const attributeNames = uncurry<Element, [], string[]>(Element.prototype, 'getAttributeNames');
const attribute = uncurry<Element, [string], string | null>(Element.prototype, 'getAttribute');
const anchorHref = uncurry<Element, [], string>(HTMLAnchorElement.prototype, 'href');
const openShadowRoot = uncurry<Element, [], ShadowRoot | null>(Element.prototype, 'shadowRoot');

const ELEMENT = 1;
const TEXT = 3;

// Symbols, so that they stay out of the JSON.
const SOURCE = Symbol('source');
const POINTER = Symbol('pointer');
type Copy = SnapshotElement & { [SOURCE]?: Element; [POINTER]?: boolean };

/** The element of the page that this was taken from. */
export function sourceOf(copy: Copy): Element | undefined {
  return copy[SOURCE];
}

/** Whether the cursor turns into a hand over this element, and not yet over its parent. */
export function showsPointer(copy: Copy): boolean {
  return copy[POINTER] === true;
}

/** Whether both were taken from one element of the page. */
export function haveOneSource(a: Copy, b: Copy): boolean {
  return a[SOURCE] !== undefined && a[SOURCE] === b[SOURCE];
}

/** What an element's ancestors pass down to it. */
interface Place {
  depth: number;
  isUnderPointer: boolean;
  inCode: boolean;
  /** Its style may have changed since its copy in the cache was made. */
  isRestyled: boolean;
}

export class TooLargeError extends Error {}

/** The composed tree of the page as it is now. With a `cache`, it shares what has not changed with the snapshot before. */
export function takeSnapshot(tracker: Tracker, cache?: CopyCache): SnapshotElement {
  const revealsOnScroll = tracker.observed.size > 0 || tracker.scrollListeners.size > 0;
  let nodes = 0;

  function add(node: Node, into: SnapshotNode[], place: Place): void {
    if (++nodes > LIMITS.domNodes) throw new TooLargeError();
    const type = nodeType(node);
    if (type === TEXT || (type === ELEMENT && place.depth > LIMITS.domDepth)) {
      const last = into.length - 1;
      const text = tracker.printedTimes.mask(textContent(node));
      if (typeof into[last] === 'string') into[last] += text;
      else into.push(text);
    } else if (type === ELEMENT && !isOmitted(localName(node as Element))) {
      into.push(copy(node as Element, place));
    }
  }

  function copy(element: Element, place: Place): Copy {
    const tag = localName(element);
    const style = getComputedStyle(element);
    // A page that hides itself until it is ready has hidden nothing from its reader.
    const cloak = place.depth <= 1 && tag !== 'head' ? Mark.hidden : 0;
    const marks = marksOf(element, style, revealsOnScroll) & ~cloak;
    const isRestyled = place.isRestyled || !cache || cache.mayBeRestyled(element);
    const unchanged = isRestyled ? undefined : cache?.unchanged(element, marks);
    if (unchanged) return unchanged;

    const isPointer = !place.isUnderPointer && style.cursor === 'pointer';
    const inCode = place.inCode || CODE_TAGS.has(tag);
    const inner = { depth: place.depth + 1, isUnderPointer: place.isUnderPointer || isPointer, inCode, isRestyled };
    const children = childrenOf(element, tag, inner);
    const fresh = { tag, attrs: attributesOf(element, tag), children, marks, [SOURCE]: element, [POINTER]: isPointer };
    const token = tokenOf(children, inCode);
    if (token) fresh.marks |= tokenMarksOf(element, style, token);
    return cache?.share(element, fresh) ?? fresh;
  }

  function childrenOf(element: Element, tag: string, place: Place): SnapshotNode[] {
    const children: SnapshotNode[] = [];
    const assigned = tag === 'slot' ? (element as HTMLSlotElement).assignedNodes?.() : undefined;

    if (tag === 'iframe' || tag === 'frame') {
      const body = (element as HTMLIFrameElement).contentDocument?.body;
      if (body) children.push({ ...copy(body, place), tag: 'div' });
    } else if (assigned?.length) {
      for (const node of assigned) add(node, children, place);
    } else if (!CHILDLESS.has(tag)) {
      const shadowRoot = tracker.shadowRoots.get(element) ?? openShadowRoot(element);
      if (shadowRoot) tracker.addShadowRoot(shadowRoot);
      const parent = shadowRoot ?? element;
      const rows = tracker.scrollListeners.size > 0 ? placedRows(parent) : undefined;
      if (rows) for (const row of rows) add(row, children, place);
      else for (let node = firstChild(parent); node; node = nextSibling(node)) add(node, children, place);
    }
    return children;
  }

  const root = documentElement(document);
  if (!root) return { tag: 'html', attrs: {}, children: [], marks: 0 };
  cache?.begin(tracker.liveRoots().length === 1);
  const snapshot = copy(root, { depth: 0, isUnderPointer: false, inCode: false, isRestyled: false });
  cache?.end();
  return snapshot;
}

function isOmitted(tag: string): boolean {
  return OMITTED.has(tag) && (runsScripts || tag !== 'noscript');
}

function attributesOf(element: Element, tag: string): Record<string, string> {
  const attrs: Record<string, string> = {};
  for (const name of attributeNames(element)) {
    const value = attribute(element, name) ?? '';
    const isLink = (name === 'href' || name === 'xlink:href') && (tag === 'a' || tag === 'area' || tag === 'link');
    if (isLink) attrs.href = resolve(element, value);
    else attrs[name] = value.slice(0, longestValue(name));
  }
  return attrs;
}

function resolve(element: Element, value: string): string {
  // The element's own getter encodes a query in the page's charset, as a click would. In SVG it gives an object.
  const href = element instanceof HTMLAnchorElement ? anchorHref(element) : (element as { href?: unknown }).href;
  if (typeof href === 'string') return href;
  return URL.canParse(value, baseUri(element)) ? new URL(value, baseUri(element)).href : value;
}

/** The children from top to bottom, if a script has placed them all. A virtual list reuses its rows in any order. */
function placedRows(parent: Element | ShadowRoot): Element[] | undefined {
  if (!(parent.childElementCount >= MIN_ROWS) || !isPlaced(parent.firstElementChild)) return undefined;
  const hasOwnText = [...parent.childNodes].some((node) => node.nodeName === '#text' && node.textContent?.trim());
  const rows = [...parent.children];
  if (hasOwnText || !rows.every(isPlaced)) return undefined;
  return rows
    .map((row) => ({ row, top: row.getBoundingClientRect().top }))
    .sort((a, b) => a.top - b.top)
    .map(({ row }) => row);
}

function isPlaced(element: Element | null): boolean {
  if (!element || !/top|transform/.test(element.getAttribute('style') ?? '')) return false;
  return getComputedStyle(element).position === 'absolute';
}
