import { getComputedStyle } from '../natives.ts';
import { click, eachControl, looksLikeAction } from './click.ts';
import type { PageDriver } from './page-driver.ts';

const MAX_CLICKS = 60;
const CONTROLS = 'button, a, [role=button], [role=link], [role=menuitem], [role=tab], [role=treeitem], [onclick]';
const MAY_BE_CONTROLS = `${CONTROLS}, li, tr, div, span, article`;

/** Clicks what looks like navigation, and records where each click would have led. */
export async function explore(driver: PageDriver): Promise<void> {
  const { tracker } = driver;
  let clicks = 0;
  for (const control of eachControl(tracker, MAY_BE_CONTROLS, looksLikeNavigation)) {
    if (!driver.hasTime || clicks++ >= MAX_CLICKS) return;
    const { departed } = await driver.act('click', () => click(control));
    if (departed) {
      // We blocked the navigation, but the router believes it happened. This event makes it read the URL again.
      await driver.act('click', () =>
        dispatchEvent(new PopStateEvent('popstate', { state: history.state as unknown })),
      );
      continue;
    }
    for (const root of tracker.liveRoots()) {
      for (const link of root.querySelectorAll<HTMLAnchorElement>(
        'a[href]:not([rel~=nofollow i], [data-method], [data-confirm])',
      )) {
        if (typeof link.href === 'string') tracker.routes.add(link.href);
      }
    }
  }
}

function looksLikeNavigation(element: Element): boolean {
  const href = element.closest('a[href]')?.getAttribute('href');
  if ((href && !/^(#$|javascript:)/.test(href)) || element.closest('label') || looksLikeAction(element)) return false;
  if (element.matches(CONTROLS) || (element as HTMLElement).onclick) return true;
  const parent = element.parentElement;
  return getComputedStyle(element).cursor === 'pointer' && (!parent || getComputedStyle(parent).cursor !== 'pointer');
}
