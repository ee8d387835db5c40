import { apply, listen, uncurry } from './natives.ts';

const pushState = uncurry<History, [unknown, string, string], void>(History.prototype, 'pushState');

/** Next.js ignores links and history entries that it did not make, and offers its router here. */
type WithRouter = Window & { next?: { router?: { push?(url: string): unknown } } };

/** Has the running app show another route: by its router, by a link that it takes over, or as Forward would. */
export function navigateInApp(url: string): void {
  scrollTo({ top: 0, left: 0, behavior: 'instant' });
  const router = (window as WithRouter).next?.router;
  // The build renames every `.push` to a saved copy of the array's method (scripts/build/bundle.mjs), but not `['push']`.
  const push = router?.['push' as const];
  if (push) apply(push, router, [url.slice(location.origin.length)]);
  else if (!followLink(url)) goForward(url);
}

/** Clicks a link to the address, and says whether the app has taken it over. The browser never follows it. */
function followLink(url: string): boolean {
  const link = Object.assign(document.createElement('a'), { href: url });
  const click = new MouseEvent('click', { bubbles: true, cancelable: true, composed: true });
  const listening = new AbortController();
  let isLeftToBrowser = false;
  const cancel = (): void => {
    isLeftToBrowser = !click.defaultPrevented;
    click.preventDefault();
  };
  listen(window, 'click', cancel, { signal: listening.signal });
  document.body.append(link);
  link.dispatchEvent(click);
  link.remove();
  listening.abort();
  return !isLeftToBrowser;
}

function goForward(url: string): void {
  const oldURL = location.href;
  pushState(history, null, '', url);
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
  if (new URL(oldURL).hash !== location.hash) dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL: url }));
}
