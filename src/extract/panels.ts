import type { SnapshotElement } from '../model/snapshot.ts';
import { elementsOf, find, isUnseen } from './tree.ts';

const PANEL_CLASS =
  /(^|[^a-z])(tabs?|tabbed|accordion|collapse|collapsible|disclosure|spoiler|faq)[-_]*(pane|panel|content|block|body|item|answer|collapse)/i;
const FOLDING_CLASS = /(^|[^a-z])(tabs|tabbed|tabset|accordion|faq)([^a-z]|$)/i;
const MAX_UNMARKED_TABS = 8;
const NO_PANEL_ROLES = new Set(['dialog', 'alertdialog', 'alert', 'status', 'menu', 'listbox', 'tooltip']);

/** The ids of the elements that a tab or a disclosure button shows. */
export function controlledIds(root: SnapshotElement): Set<string> {
  const ids = new Set<string>();
  find(root, ({ attrs }) => {
    const toggle = attrs['data-bs-toggle'] ?? attrs['data-toggle'];
    if (toggle !== undefined && /^(collapse|tab|pill)$/.test(toggle)) {
      ids.add((attrs['data-bs-target'] ?? attrs['data-target'] ?? attrs.href ?? '').replace(/.*#/, ''));
    }
    const controls = attrs['aria-controls'];
    if (controls !== undefined && !opensPopup(attrs)) for (const id of controls.split(/\s+/)) ids.add(id);
    return false;
  });
  ids.delete('');
  return ids;
}

/** Whether a hidden element is content that a reader gets to see with a click: a tab, an accordion, another sample. */
export function isFoldedPanel(
  element: SnapshotElement,
  parent: SnapshotElement,
  controlled: ReadonlySet<string>,
): boolean {
  const { id = '', role = '', class: className = '' } = element.attrs;
  if (NO_PANEL_ROLES.has(role) || element.tag === 'dialog' || element.tag === 'head') return false;
  if (role === 'tabpanel' || controlled.has(id) || PANEL_CLASS.test(className)) return true;
  if (parent.tag === 'details' || FOLDING_CLASS.test(parent.attrs.class ?? '')) return true;

  const siblings = elementsOf(parent);
  const before = siblings[siblings.indexOf(element) - 1];
  if (before && (isDisclosure(before) || elementsOf(before).some(isDisclosure))) return true;
  if (hasButtonForEach(siblings, element)) return true;
  if (!showsCode(element)) return false;
  const family = firstClass(element);
  return siblings.some(
    (other) => other.tag === element.tag && !isUnseen(other) && firstClass(other) === family && showsCode(other),
  );
}

/** Tabs that are marked in no way: a row of buttons, then as many panels, of which one is shown. */
function hasButtonForEach(siblings: SnapshotElement[], panel: SnapshotElement): boolean {
  const at = siblings.indexOf(panel);
  const before = siblings.slice(Math.max(0, at - MAX_UNMARKED_TABS), at);
  const bar = before.findLast(
    (other) => elementsOf(other).length > 1 && elementsOf(other).every(({ tag }) => tag === 'button'),
  );
  if (!bar) return false;
  const buttons = elementsOf(bar);
  const first = siblings.indexOf(bar) + 1;
  const own = siblings.slice(first, first + buttons.length).filter(({ tag }) => tag === panel.tag);
  return own.length === buttons.length && own.includes(panel) && own.filter((other) => !isUnseen(other)).length === 1;
}

function isDisclosure({ attrs }: SnapshotElement): boolean {
  return attrs['aria-expanded'] === 'false' && attrs['aria-controls'] === undefined && !opensPopup(attrs);
}

function opensPopup(attrs: Record<string, string>): boolean {
  return (attrs['aria-haspopup'] ?? 'false') !== 'false' || attrs.role === 'combobox';
}

function showsCode(element: SnapshotElement): boolean {
  return find(element, ({ tag }) => tag === 'pre') !== undefined;
}

/** The first class that names no state, up to its first dash, so that `language-js` matches `language-ts`. */
function firstClass({ attrs }: SnapshotElement): string {
  return (attrs.class ?? '')
    .replace(/\b(is-)?(active|selected|current|hidden|hide|show)\b/g, '')
    .trim()
    .replace(/[-\s].*/s, '');
}
