// Controls whose markup says that they show something: tabs, accordions, `<details>` and code switchers.
import { isPlaceholder } from '../../model/placeholder.ts';

const MAX_SWITCHER_OPTIONS = 12;
const TAB_WORD = /(^|[^a-z])(tabs?|tablist|tabbar|switcher)([^a-z]|$)/i;

/** A short list of options right at a code sample. */
export function switchesCode(list: Element): boolean {
  if (list.closest('form') || list.querySelectorAll('option').length > MAX_SWITCHER_OPTIONS) return false;
  return [list, list.parentElement].some((near) => near?.nextElementSibling?.matches('pre, :has(> pre)'));
}

/** One of a row of buttons that only a class or a data attribute names as tabs. */
export function isNamedAsTab(button: Element): boolean {
  const group = button.parentElement;
  if (!group || !(button.matches('[data-tab], [data-lang]') || TAB_WORD.test(`${group.className} ${button.className}`)))
    return false;
  return group.querySelectorAll(':scope > button').length > 1;
}

/** Whether the text that a tab or disclosure shows is missing from the page. Hidden text is read without a press. */
export function lacksPanel(control: Element): boolean {
  if (control.localName === 'summary') {
    const details = control.parentElement;
    return (
      details !== null &&
      !isText((details.textContent ?? '').replace(control.textContent ?? '', '')) &&
      !details.querySelector('slot, img')
    );
  }
  const panelId = control.getAttribute('aria-controls');
  const panel = panelId ? (control.getRootNode() as Document).getElementById(panelId) : null;
  // Tabs may share one panel, and swap its content.
  if (panel) return !hasText(panel) || (control.matches('[role=tab]') && panel.checkVisibility());
  if (control.matches('[role=tab]'))
    return !hasAllPanels(control.closest('[role=tablist]') ?? control.parentElement, '[role=tab]');
  if (control.matches('[aria-expanded]')) return foldedAfter(control, 1) === 0;
  return !hasAllPanels(control.parentElement, ':scope > button');
}

function hasAllPanels(tabs: Element | null, tab: string): boolean {
  const closed = Math.max(1, (tabs?.querySelectorAll(tab).length ?? 0) - 1);
  return foldedAfter(tabs, closed) >= closed;
}

/** How many hidden panels with text follow the element. Those are read without a click. */
function foldedAfter(element: Element | null, expected: number): number {
  const isFolded = (node: Element): boolean =>
    !node.checkVisibility() && !node.matches('script, style, option') && hasText(node);
  const start = element?.nextElementSibling ?? element?.parentElement?.nextElementSibling;
  let count = 0;
  for (let node = start, left = expected + 2; node && left > 0; node = node.nextElementSibling, left--) {
    count += isFolded(node) ? 1 : [...node.children].filter(isFolded).length;
  }
  return count;
}

function hasText(element: Element): boolean {
  return isText(element.textContent ?? '') || element.querySelector('slot') !== null;
}

function isText(text: string): boolean {
  return text.trim() !== '' && !isPlaceholder(text.trim());
}
