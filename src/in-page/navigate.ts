import { uncurry } from './natives.ts';
import type { Tracker } from './tracker.ts';

const pushState = uncurry<History, [unknown, string, string], void>(History.prototype, 'pushState');

/** Shows another route of the running app, the way the browser's Forward button would. */
export function navigateInApp(tracker: Tracker, url: string): void {
  tracker.restart();
  const oldURL = location.href;
  scrollTo({ top: 0, left: 0, behavior: 'instant' });
  pushState(history, null, '', url);
  dispatchEvent(new PopStateEvent('popstate', { state: null }));
  if (new URL(oldURL).hash !== location.hash) dispatchEvent(new HashChangeEvent('hashchange', { oldURL, newURL: url }));
}
