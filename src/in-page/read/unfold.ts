import { isPlaceholder } from '../../model/placeholder.ts';
import { click, eachControl, looksLikeAction } from './click.ts';
import type { Reader } from './reader.ts';

const MOST_CLICKS = 100;
const UNMARKED_TABS =
  ':is([class*=tab i], [class*=switch i]) > button, button[class*=tab i], button[data-tab], button[data-lang]';
const CONTROLS = `[role=tab], [aria-expanded], summary, ${UNMARKED_TABS}`;
const TAB_WORD = /(^|[^a-z])(tabs?|tablist|tabbar|switcher)([^a-z]|$)/i;
const CHROME = 'nav, [role=navigation], [role=menu], [role=dialog], dialog, [data-render-crawl-ignore]';
const OPENS_A_MENU = '[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], input, select';

/** Opens the tabs, accordions and `<details>` whose content is not in the page until they are. */
export async function unfold(reader: Reader): Promise<void> {
  let clicks = 0;
  for (const control of eachControl(reader.tracker, CONTROLS, needsClick)) {
    if (!reader.hasTime || clicks++ >= MOST_CLICKS) return;
    reader.gather();
    const { departed } = await reader.act('click', () => click(control));
    if (departed) {
      // It was a link after all, and the page now shows another route.
      reader.ignore();
      return;
    }
  }
}

function needsClick(control: Element): boolean {
  if (control.closest(CHROME) || control.matches(OPENS_A_MENU) || leadsElsewhere(control)) return false;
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
    return !hasFoldedNeighbour(control.closest('[role=tablist]') ?? control.parentElement);
  if (looksLikeAction(control)) return false;
  if (control.matches('[aria-expanded]')) return !hasFoldedNeighbour(control);
  return isUnmarkedTab(control) && !hasFoldedNeighbour(control.parentElement);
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

/** Whether hidden text follows the element, which is then read without a click. */
function hasFoldedNeighbour(element: Element | null): boolean {
  const isFolded = (node: Element): boolean =>
    !node.checkVisibility() && !node.matches('script, style') && hasText(node);
  const start = element?.nextElementSibling ?? element?.parentElement?.nextElementSibling;
  for (let node = start, left = 3; node && left > 0; node = node.nextElementSibling, left--) {
    if (isFolded(node) || [...node.children].some(isFolded)) return true;
  }
  return false;
}

function hasText(element: Element): boolean {
  return isText(element.textContent ?? '') || element.querySelector('slot') !== null;
}

function isText(text: string): boolean {
  return text.trim() !== '' && !isPlaceholder(text.trim());
}
