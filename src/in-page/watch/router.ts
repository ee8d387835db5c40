import { interceptAccess, interceptCall } from '../intercept.ts';
import type { Tracker } from '../tracker.ts';

const HISTORY_EVENTS = new Set<unknown>(['popstate', 'hashchange', 'navigate']);

/** Notes whether the page follows changes of its address, as every client-side router does. */
export function watchRouter(tracker: Tracker): void {
  if (window !== window.top) return;
  const note = (): void => {
    tracker.hasRouter = true;
  };
  interceptCall(EventTarget.prototype, 'addEventListener', (proceed, _target, [type]: unknown[]) => {
    if (HISTORY_EVENTS.has(type)) note();
    return proceed();
  });
  for (const name of ['onpopstate', 'onhashchange']) interceptAccess(window, name, 'set', note);
}
