import { isPlaceholder } from '../../model/placeholder.ts';
import type { Tracker } from '../tracker.ts';
import { click, eachControl, looksLikeAction } from './click.ts';
import type { PageDriver } from './page-driver.ts';

const MAX_CLICKS = 200;
const MAX_OPTIONS = 12;
const UNMARKED_TABS =
  ':is([class*=tab i], [class*=switch i]) > button, button[class*=tab i], button[data-tab], button[data-lang]';
const CONTROLS = `[role=tab], [aria-expanded], summary, ${UNMARKED_TABS}`;
const ANNOTATIONS = '[class*=annotation][tabindex]';
const TAB_WORD = /(^|[^a-z])(tabs?|tablist|tabbar|switcher)([^a-z]|$)/i;
const BOILERPLATE =
  'nav:not([role=tablist]), [role=navigation], [role=menu], [role=dialog], dialog, [data-render-crawl-ignore]';
const OPENS_A_MENU = '[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], input, select';

/** Opens the tabs, accordions and `<details>` whose content is not in the page until they are. */
export async function unfold(driver: PageDriver): Promise<void> {
  let clicks = 0;
  for (const open of openers(driver.tracker)) {
    if (!driver.hasTime || clicks++ >= MAX_CLICKS) return;
    driver.gather();
    const known = driver.tracker.routes.size;
    const { departed } = await driver.act('click', open);
    if (!departed) continue;
    // The control was a link after all, and the page now shows another route.
    if (!driver.stillShowsPage()) return driver.ignore();
    for (const route of [...driver.tracker.routes].slice(known)) driver.recordUnfolding(route);
  }
}

function* openers(tracker: Tracker): Generator<() => void> {
  for (const control of eachControl(tracker, CONTROLS, needsClick)) yield () => click(control);
  // The text of a code annotation is in the DOM only during a hover, or after `beforeprint`.
  if (document.querySelector(ANNOTATIONS)) yield () => dispatchEvent(new Event('beforeprint'));
  for (const list of eachControl(tracker, 'select', switchesCode)) {
    for (const option of [...list.querySelectorAll('option')].filter(({ selected }) => !selected)) {
      yield () => {
        option.selected = true;
        for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
      };
    }
  }
}

/** A short list of options right at a code sample. */
function switchesCode(list: Element): boolean {
  if (list.closest(`form, ${BOILERPLATE}`) || list.querySelectorAll('option').length > MAX_OPTIONS) return false;
  return [list, list.parentElement].some((near) => near?.nextElementSibling?.matches('pre, :has(> pre)'));
}

function needsClick(control: Element): boolean {
  if (control.closest(BOILERPLATE) || control.matches(OPENS_A_MENU) || leadsElsewhere(control)) return false;
  if (control.closest('header, footer, aside') && !control.closest('main, article, [role=main]')) return false;
  if (control.matches('[aria-selected=true], [aria-expanded=true]')) return false;

  if (control.localName === 'summary') {
    const details = control.parentElement as HTMLDetailsElement;
    return (
      !details.open &&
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
  return isUnmarkedTab(control) && !looksLikeAction(control) && !hasAllPanels(control.parentElement, ':scope > button');
}

function leadsElsewhere(control: Element): boolean {
  const href = control.closest('a[href]')?.getAttribute('href');
  return href !== undefined && href !== null && !/^(#(?![/!])|javascript:)/.test(href);
}

function isUnmarkedTab(button: Element): boolean {
  const group = button.parentElement;
  if (!group || group.querySelectorAll(':scope > button').length < 2) return false;
  return button.matches('[data-tab], [data-lang]') || TAB_WORD.test(`${group.className} ${button.className}`);
}

function hasAllPanels(tabs: Element | null, tab: string): boolean {
  const closed = Math.max(1, (tabs?.querySelectorAll(tab).length ?? 0) - 1);
  return foldedAfter(tabs, closed) >= closed;
}

/** How many hidden panels with text follow the element. Those are read without a click. */
function foldedAfter(element: Element | null, expected: number): number {
  const isFolded = (node: Element): boolean =>
    !node.checkVisibility() && !node.matches('script, style') && hasText(node);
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
