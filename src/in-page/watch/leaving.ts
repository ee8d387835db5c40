import { interceptCall } from '../intercept.ts';
import { listen } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const DEPARTURE_MS = 1000;

/** Keeps a page from blocking the capture with dialogs and windows, and from leaving while it is held. */
export function watchLeaving(tracker: Tracker): void {
  for (const name of ['alert', 'print', 'close']) interceptCall(window, name, () => undefined);
  interceptCall(window, 'confirm', () => false);
  interceptCall(window, 'prompt', () => null);
  interceptCall(window, 'open', (_proceed, _self, [url]: [url?: string | URL]) => {
    if (URL.canParse(String(url), document.baseURI) && url)
      tracker.routes.add(new URL(String(url), document.baseURI).href);
    return null;
  });
  listen(window, 'beforeunload', (event: Event) => event.stopImmediatePropagation(), { capture: true });

  // Registered before any listener of the page, which would write to storage that is already another page's.
  for (const type of ['pagehide', 'unload', 'visibilitychange']) {
    listen(window, type, (event: Event) => tracker.retired && event.stopImmediatePropagation(), { capture: true });
  }

  if (window !== window.top) return;
  listen(navigation, 'navigate', (event: NavigateEvent) => {
    if (!tracker.retired && !tracker.holdsPage()) {
      // The host hears of the request a little later. It may come to nothing, as a download does.
      if (!event.destination.sameDocument) tracker.beginUnnamed('load', () => DEPARTURE_MS, window);
      return;
    }
    const to = new URL(event.destination.url);
    const changesRoute = /^#[/!]/.test(to.hash) && routeOf(to) !== routeOf(location);
    const departs = !event.destination.sameDocument || to.pathname !== location.pathname || changesRoute;
    if (!departs) return;
    event.preventDefault();
    tracker.departures += 1;
    if (!event.formData) tracker.routes.add(to.href);
  });
}

function routeOf(address: { hash: string }): string {
  return address.hash.replace(/\?.*/, '');
}
