import { element } from '../dom.ts';
import STYLES from './box.css';
import { SearchDialog, type Source } from './dialog.ts';
import { labelsFor } from './labels.ts';

const HOST = 'render-crawl-search';
/** The site's own elements that open the dialog. Where a page has none, the box shows a button of its own. */
const OPENERS = '[data-search-box]';

/** The box's own tag. As a module it has no `currentScript`. */
export const SCRIPT = (document.currentScript ??
  document.querySelector('script[src*="search-box.js"]')) as HTMLScriptElement;

/** Gives the page its search box, once: a router that swaps pages may run the script again. */
export function mountBox(source: Source): void {
  // The crawler would take the box for a part of each page.
  if (customElements.get(HOST) || navigator.userAgent.includes('render-crawl/')) return;
  customElements.define(HOST, class extends HTMLElement {});

  const [host, dialog] = [document.createElement(HOST), new SearchDialog(source)];
  const button = element('button', {
    type: 'button',
    class: 'opener',
    part: 'button',
    'aria-haspopup': 'dialog',
    'aria-keyshortcuts': 'Control+K Meta+K /',
  });
  const root = host.attachShadow({ mode: 'open' });
  // A content security policy bars a style element, but not a sheet that a script has made.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [sheet];
  const landmark = element('div', { role: 'search' }, button);
  root.append(landmark, dialog.element);

  /** Follows the page, whose router may change its language, its theme and all its elements. */
  function refresh(): ReturnType<typeof labelsFor> {
    const labels = labelsFor(document.documentElement.lang, SCRIPT.dataset);
    if (!host.isConnected) {
      dialog.element.close();
      document.body.append(host);
    }
    host.lang = labels.lang;
    host.dataset.theme = SCRIPT.dataset.theme ?? (isPageDark() ? 'dark' : 'light');
    button.textContent = labels.search;
    landmark.ariaLabel = `${labels.search} (Ctrl K)`;
    landmark.hidden = document.querySelector(OPENERS) !== null;
    return labels;
  }

  function open(event: Event): void {
    event.preventDefault();
    event.stopPropagation();
    dialog.open(refresh());
  }

  button.addEventListener('click', open);
  addEventListener('click', (event) => {
    if (event.composedPath().some((node) => node instanceof Element && node.matches(OPENERS))) open(event);
  });
  addEventListener('keydown', (event) => !dialog.element.open && isShortcut(event) && open(event), { capture: true });
  addEventListener('popstate', () => dialog.element.close());
  whenLoaded(() => followPage(refresh));
}

/** Not before: a framework that hydrates the whole document would stumble over an element that it does not know. */
function whenLoaded(start: () => void): void {
  if (document.readyState === 'complete') start();
  else addEventListener('load', start);
}

/** Calls `refresh` now, and then once a frame while the page changes. */
function followPage(refresh: () => unknown): void {
  let frame = 0;
  const schedule = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => void refresh());
  };
  const isOwn = ({ target }: MutationRecord): boolean => target.nodeName.toLowerCase() === HOST;
  new MutationObserver((changes) => changes.every(isOwn) || schedule()).observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: ['lang', 'class', 'data-theme'],
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', schedule);
  refresh();
}

/** Every site has its own switch for a dark theme, but each then has light text. */
function isPageDark(): boolean {
  const { color } = getComputedStyle(document.body);
  const [first = 0, second = 0, third = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith('rgb')) return first + second + third > 3 * 128;
  // The other forms start with the lightness or a channel, out of 100 in `lab` and `lch` and else out of 1.
  return first > (color.startsWith('l') ? 50 : 0.6);
}

function isShortcut(event: KeyboardEvent): boolean {
  const { key, ctrlKey, metaKey, altKey, isComposing } = event;
  const [target] = event.composedPath();
  const isTyping =
    target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));
  // A form that the browser fills in sends events without a key.
  if (!key || altKey || isComposing) return false;
  return ctrlKey || metaKey ? key.toLowerCase() === 'k' : key === '/' && !isTyping;
}
