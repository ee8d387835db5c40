import { getComputedStyle } from '../natives.ts';
import type { Tracker } from '../tracker.ts';
import type { PageDriver } from './page-driver.ts';

/** The budget of one page: how often a feed may grow, how many screens of a virtual list, how many watched elements in a row may add nothing. */
const BUDGET = { growths: 100, screens: 1000, targets: 60 };
/** A page that keeps all its content needs no stop at every screen. */
const STOPS = 6;
/** IntersectionObservers watch these tags to prefetch, to load pictures or to follow the table of contents. */
const RARELY_FRUITFUL = /^(a|img|picture|video|h[1-6])$/;

/** Scrolls whatever the page listens to, for content that loads on scroll and for virtual lists. */
export async function scrollThrough(driver: PageDriver): Promise<void> {
  const budget = { ...BUDGET };
  for (const scroller of scrollersOf(driver.tracker)) {
    const { scrollHeight } = scroller;
    if (!(await changesText(driver, scroller))) continue;
    if (scroller.scrollHeight > scrollHeight) budget.growths -= 1;
    await scrollDown(driver, scroller, budget);
  }
  await visitObserved(driver, budget);
}

function scrollersOf(tracker: Tracker): Set<Element> {
  const scrollers = new Set<Element>();
  const all = (selector: string): Element[] =>
    tracker.liveRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
  const captured = tracker.capturesScrolling
    ? all('body *').filter((box) => box.scrollHeight > 3 * box.clientHeight)
    : [];
  for (const target of [...tracker.scrollListeners, ...all('[onscroll]'), ...captured]) {
    const owner = (target as Partial<Window>).document ?? (target as Node).ownerDocument ?? (target as Document);
    const isPage = !('tagName' in target) || target === owner.body;
    const scroller = isPage ? owner.scrollingElement : (target as Element);
    if (!scroller?.isConnected) {
      tracker.scrollListeners.delete(target);
      continue;
    }
    const scrolls = isPage || /auto|scroll|hidden/.test(getComputedStyle(scroller).overflowY);
    if (scrolls && scroller.clientHeight > 0 && scroller.scrollHeight > scroller.clientHeight + 1)
      scrollers.add(scroller);
  }
  return scrollers;
}

/** Most listeners only move a highlight. This calls them at each stop, and draws only the last. */
async function changesText(driver: PageDriver, scroller: Element): Promise<boolean> {
  const { scrollTop: start, clientHeight, scrollHeight, ownerDocument } = scroller;
  const isPage = scroller === ownerDocument.scrollingElement;
  const scrollTo = (top: number): void => scroller.scrollTo({ top, behavior: 'instant' });
  const skimTo = (top: number): void => {
    scrollTo(top);
    for (const type of ['scroll', 'scrollend'])
      (isPage ? ownerDocument : scroller).dispatchEvent(new Event(type, { bubbles: isPage }));
  };
  const { counts } = driver.tracker.text;
  const hasChanged = (): boolean =>
    driver.tracker.text.counts.rewrites !== counts.rewrites || scroller.scrollHeight > scrollHeight;

  const stride = Math.max(clientHeight, scrollHeight / STOPS);
  for (let top = start + stride; top < scrollHeight - clientHeight && !hasChanged(); top += stride)
    await driver.skim(() => skimTo(top));
  if (!hasChanged()) await driver.scroll(() => scrollTo(scrollHeight));
  if (!hasChanged()) return false;
  await driver.scroll(() => scrollTo(start));
  return true;
}

async function scrollDown(driver: PageDriver, scroller: Element, budget: typeof BUDGET): Promise<void> {
  let recycles = false;
  for (let top = scroller.scrollTop; ; ) {
    const { clientHeight, scrollHeight } = scroller;
    if (top + clientHeight >= scrollHeight - 1) return;
    if (!driver.mayGoOn('scrolling', budget.growths > 0 && budget.screens-- > 0)) return;
    const stride = recycles ? clientHeight : Math.max(clientHeight, scrollHeight / STOPS);
    const to = Math.min(top + stride, scrollHeight - clientHeight);

    const effect = await driver.scroll(() => scroller.scrollTo({ top: to, behavior: 'instant' }));
    if (effect.removed && !recycles) {
      recycles = true;
      // The long stride has passed over rows: go back for them.
      if (stride > clientHeight) continue;
    }
    if (effect.added || effect.removed) driver.gather();
    if (effect.added && !effect.removed && scroller.scrollHeight > scrollHeight) budget.growths -= 1;
    top = to;
  }
}

async function visitObserved(driver: PageDriver, budget: typeof BUDGET): Promise<void> {
  const { observed } = driver.tracker;
  const done = new Set<Element>();
  const passOverThoseInView = (): void => {
    for (const [target, { inView }] of observed) if (inView) done.add(target);
  };

  passOverThoseInView();
  while (budget.targets-- > 0) {
    for (const target of observed.keys()) if (!target.isConnected) observed.delete(target);
    const waiting = [...observed.keys()].filter((target) => !done.has(target) && target.checkVisibility());
    const target = waiting.find((element) => !RARELY_FRUITFUL.test(element.localName)) ?? waiting.at(-1);
    if (!target || !driver.mayGoOn('scrolling', budget.growths > 0)) return;

    const effect = await driver.scroll(() => target.scrollIntoView({ block: 'start', behavior: 'instant' }));
    if (effect.added) budget.targets = BUDGET.targets;
    if (effect.added || effect.removed) driver.gather();
    if (effect.added && observed.has(target)) {
      // The end of a feed: it has moved down and may give more.
      budget.growths -= 1;
      continue;
    }
    passOverThoseInView();
    done.add(target);
    if (RARELY_FRUITFUL.test(target.localName) && !effect.added) return;
  }
}
