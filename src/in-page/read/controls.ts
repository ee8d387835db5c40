import { actionIn, wordsOf } from '../../model/actions.ts';
import { labelStem } from '../../model/controls.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { isNamedAsTab, lacksPanel, switchesCode } from './disclosures.ts';
import { showsPointer, sourceOf } from './snapshot.ts';

const MAX_LABEL_CHARS = 100;
/** This many controls that are built alike are the rows of a list, and of one kind whatever their labels. */
const MIN_ROWS = 12;
const OPEN = '[aria-selected=true], [aria-expanded=true], details[open] > summary, option:checked';
const SURROUNDINGS = new Set(['header', 'footer', 'aside', 'banner', 'contentinfo', 'complementary']);
const NAVIGATION = new Set(['nav', 'navigation', 'menu', 'menubar']);
const CONTROL_ROLES = new Set(['button', 'link', 'menuitem', 'menuitemradio', 'option', 'treeitem']);
/** Nothing in these is pressed: it would fill in a form, or answer a question. */
const OFF_LIMITS = new Set(['head', 'input', 'textarea', 'dialog', 'alertdialog', 'checkbox', 'radio', 'switch']);

/** Something on the page that a visitor can press. */
export interface Control {
  element: Element;
  /** What its markup says. A `picker` is a `<select>`, and `unmarked` says only that it can be pressed. */
  type: 'tab' | 'disclosure' | 'popup' | 'picker' | 'unmarked';
  /** It stands around the content or opens over it, so only the links that it shows count. */
  isMenu: boolean;
  /** Its markup says that it shows its part already. */
  isOpen: boolean;
  label: string;
  /** The number that it shows, if it shows nothing else, as in a pager. */
  pageNumber: number | undefined;
  /** Its tag and classes, with its parent's. */
  shape: string;
  /** The same for the controls that do the same, on every page of a site. */
  kind: string;
  /** Tells it from the page's other controls, also after a press has replaced its element. */
  name: string;
  /** The text right before it, which changes when its row gets other content. */
  follows: string;
}

interface Place {
  inContent: boolean;
  inSurroundings: boolean;
  inNavigation: boolean;
  /** In a box that is pinned over the page, such as a consent notice or a chat. */
  isPinned: boolean;
}

/** The controls that a snapshot shows and that may show more, in reading order. */
export function findControls(root: SnapshotElement): Control[] {
  const found: Control[] = [];
  const ordinals = new Map<string, number>();
  let lastText = '';
  let isPastTitle = false;

  function add(element: Element, type: Control['type'], isMenu: boolean, shape: string): void {
    const label = labelOf(element);
    const name = `${element.localName} ${label}`;
    const ordinal = (ordinals.get(name) ?? 0) + 1;
    ordinals.set(name, ordinal);
    if (!isSafe(element, type)) return;
    const isOpen = element.matches(OPEN);
    if (!isOpen && !isMenu && type !== 'unmarked' && element.localName !== 'option' && !lacksPanel(element)) return;
    found.push({
      element,
      type,
      isMenu,
      isOpen,
      label,
      pageNumber: pageNumberOf(element),
      shape,
      kind: `${type} ${shape}`,
      name: `${name} ${ordinal}`,
      follows: lastText,
    });
  }

  function walk(node: SnapshotElement, parent: SnapshotElement | undefined, outer: Place): void {
    const { tag, attrs, marks } = node;
    const role = attrs.role ?? tag;
    if (marks & Mark.hidden || OFF_LIMITS.has(tag) || OFF_LIMITS.has(role) || 'data-render-crawl-ignore' in attrs)
      return;
    isPastTitle ||= tag === 'h1';
    const element = sourceOf(node);
    if (!element || (tag === 'a' && leadsElsewhere(element, role))) return;
    const place = enter(role, marks & Mark.fixed && !isLayout(element) ? { ...outer, isPinned: true } : outer);

    const type = marks & Mark.invisible ? undefined : typeOf(node, element);
    const answersNotice = type === 'unmarked' && place.isPinned && !place.inNavigation && !place.inSurroundings;
    if (type && !answersNotice) {
      const shape = `${tag}.${attrs.class ?? ''} in ${parent?.tag}.${parent?.attrs.class ?? ''}`;
      // Navigation under the page's title may be a pager.
      const isNavigation = place.inNavigation && type !== 'tab' && (type !== 'unmarked' || !isPastTitle);
      const isMenu =
        place.inSurroundings || isNavigation || (!place.inContent && type !== 'tab' && isInSidebar(element));
      if (type === 'picker' && !isMenu && switchesCode(element))
        for (const option of element.querySelectorAll('option')) add(option, 'tab', false, shape);
      else add(element, type, isMenu || type === 'popup' || type === 'picker', shape);
    }
    if (tag === 'button' || tag === 'summary') return;
    for (const child of node.children) {
      if (typeof child !== 'string') walk(child, node, place);
      else if (child.trim() !== '') lastText = child;
    }
  }

  walk(root, undefined, { inContent: false, inSurroundings: false, inNavigation: false, isPinned: false });
  return withLabelsInKinds(found);
}

function enter(role: string, outer: Place): Place {
  if (role === 'main') return { inContent: true, inSurroundings: false, inNavigation: false, isPinned: false };
  if (role === 'article') return { ...outer, inContent: true };
  if (SURROUNDINGS.has(role) && !outer.inContent) return { ...outer, inSurroundings: true };
  return NAVIGATION.has(role) ? { ...outer, inNavigation: true } : outer;
}

/** A sidebar that no landmark names is a tall, narrow column at the window's edge, beside a wide one. */
function isInSidebar(control: Element): boolean {
  for (let box = control.parentElement; box?.parentElement; box = box.parentElement) {
    const { left, right, width, height } = box.getBoundingClientRect();
    if (3 * width > innerWidth) return false;
    const isColumn = 2 * height > innerHeight && Math.min(left, innerWidth - right) < innerWidth / 10;
    const isBeside = (other: Element): boolean => {
      const rect = other.getBoundingClientRect();
      return 2 * rect.width > innerWidth && rect.height > 0 && (rect.left >= right - 1 || rect.right <= left + 1);
    };
    if (isColumn && [...box.parentElement.children].some(isBeside)) return true;
  }
  return false;
}

/** An app may pin its whole layout, or a sidebar with its links. */
function isLayout(box: Element): boolean {
  return box.querySelector('main, [role=main], h1') !== null || 2 * box.clientHeight > innerHeight;
}

function typeOf(node: SnapshotElement, element: Element): Control['type'] | undefined {
  const { tag, attrs } = node;
  if (tag === 'select') return 'picker';
  if (attrs.role === 'tab') return 'tab';
  if ((attrs['aria-haspopup'] ?? 'false') !== 'false' || attrs.role === 'combobox') return 'popup';
  if (tag === 'summary' || 'aria-expanded' in attrs) return 'disclosure';
  if (tag === 'button') return isNamedAsTab(element) && !looksLikeAction(element) ? 'tab' : 'unmarked';
  if (CONTROL_ROLES.has(attrs.role ?? '') || (tag === 'a' && 'href' in attrs)) return 'unmarked';
  // A card that holds a link leads where the link does.
  const isScripted = showsPointer(node) || ('onclick' in attrs && tag !== 'body');
  return isScripted && !element.querySelector('a[href], button, input, select') ? 'unmarked' : undefined;
}

/** Two buttons that are built alike may do different things, unless they are among many. */
function withLabelsInKinds(controls: Control[]): Control[] {
  const counts = new Map<string, number>();
  for (const { kind } of controls) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return controls.map((control) => {
    const { kind, type, label, pageNumber } = control;
    // The only button of a short list's pager says nothing of the other page numbers.
    if (type === 'tab' || pageNumber === 1) return { ...control, kind: `${kind} ${label}` };
    const isRow = pageNumber === undefined && (counts.get(kind) ?? 0) >= MIN_ROWS;
    return isRow ? control : { ...control, kind: `${kind} ${labelStem(label)}` };
  });
}

/** A link to a part of the page only scrolls, unless its markup makes it a control. */
function leadsElsewhere(link: Element, role: string): boolean {
  const href = link.getAttribute('href')?.trim();
  if (href === undefined || /^(#!?$|javascript:)/i.test(href)) return false;
  const isControl = role === 'tab' || role === 'button' || link.matches('[aria-expanded], [onclick]');
  return !isControl || !/^(#(?![/!])|$)/.test(href);
}

/** A question in an accordion may sound like an action, so the label of a tab or disclosure does not count. */
function isSafe(element: Element, type: Control['type']): boolean {
  const { form, type: buttonType } = element as Partial<HTMLButtonElement>;
  if (form && (buttonType === 'submit' || buttonType === 'reset')) return false;
  if (!element.isConnected || element.matches(':disabled, [aria-disabled=true], [aria-pressed], [download]'))
    return false;
  if (type === 'picker' || element.localName === 'option') return true;
  // A label passes the press on to its field, the head of a column only sorts, and a sample's buttons are tools.
  if (element.closest(type === 'unmarked' ? 'label, thead, [role=columnheader], pre' : 'label')) return false;
  return type === 'tab' || type === 'disclosure' || !looksLikeAction(element);
}

function pageNumberOf({ textContent }: Element): number | undefined {
  return /^\s*[1-9]\d*\s*$/.test(textContent ?? '') ? Number(textContent) : undefined;
}

function labelOf(element: Element): string {
  if (element.localName === 'select') return element.ariaLabel ?? element.querySelector('option')?.label ?? '';
  return labelsOf(element).find((label) => label !== '') ?? '';
}

function labelsOf(element: Element): string[] {
  return [element.getAttribute('aria-label'), element.textContent, element.getAttribute('title')].map((label) =>
    (label ?? '').trim().slice(0, MAX_LABEL_CHARS).replace(/\s+/g, ' '),
  );
}

/** Whether a label says that the control does something. The verb need not come first: "Yes, delete it". */
function looksLikeAction(element: Element): boolean {
  return labelsOf(element)
    .map(wordsOf)
    .some((words) => words.some((_, start) => actionIn(words.slice(start).join(' ')) !== undefined));
}
