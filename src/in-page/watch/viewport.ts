import { interceptAccess, interceptCall, interceptNew } from '../intercept.ts';
import { apply } from '../natives.ts';
import type { Tracker } from '../tracker.ts';
import { Prefetching } from './prefetching.ts';

/** Records what a page does when it is scrolled or laid out, so that only a page that cares is scrolled. */
export function watchViewport(tracker: Tracker): void {
  const { observed, scrollListeners } = tracker;

  interceptCall(
    EventTarget.prototype,
    'addEventListener',
    (proceed, target: EventTarget | undefined, [type, , options]: unknown[]) => {
      if (type !== 'scroll' && type !== 'scrollend') return proceed();
      scrollListeners.add(target ?? window);
      const captures = options === true || (options as EventListenerOptions | undefined)?.capture === true;
      tracker.capturesScrolling ||= captures && (!target || target === window || target === document);
      return proceed();
    },
  );
  for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
    interceptAccess<EventTarget | undefined>(owner, 'onscroll', 'set', (target) =>
      scrollListeners.add(target ?? window),
    );
  }

  const prefetching = new Prefetching();
  type ObserverArgs = [callback: IntersectionObserverCallback, options?: IntersectionObserverInit];
  interceptNew<IntersectionObserver, ObserverArgs>('IntersectionObserver', (proceed, [callback, options]) => {
    if (typeof callback !== 'function') return proceed();
    const noting: IntersectionObserverCallback = (entries, observer) => {
      for (const entry of entries) {
        const watch = observed.get(entry.target);
        if (watch) watch.inView = entry.isIntersecting;
      }
      tracker.work.stir('observer');
      apply(callback, observer, [entries, observer]);
    };
    const observer = proceed([noting, options]);
    prefetching.addObserver(observer, callback);
    return observer;
  });

  function release(observer: IntersectionObserver, target: Element): void {
    const watch = observed.get(target);
    if (watch?.observers.delete(observer) && watch.observers.size === 0) observed.delete(target);
  }

  interceptCall(
    IntersectionObserver.prototype,
    'observe',
    (proceed, observer: IntersectionObserver, [target]: [Element]) => {
      if (prefetching.isMeant(observer, target, (link) => observed.has(link))) return;
      proceed();
      const watch = observed.get(target) ?? { observers: new Set(), inView: false };
      watch.observers.add(observer);
      observed.set(target, watch);
      tracker.needsFrame = true;
    },
  );
  interceptCall(
    IntersectionObserver.prototype,
    'unobserve',
    (proceed, observer: IntersectionObserver, [target]: [Element]) => {
      proceed();
      release(observer, target);
    },
  );
  interceptCall(IntersectionObserver.prototype, 'disconnect', (proceed, observer: IntersectionObserver) => {
    proceed();
    for (const target of observed.keys()) release(observer, target);
  });
  interceptCall(ResizeObserver.prototype, 'observe', (proceed) => {
    proceed();
    tracker.needsFrame = true;
  });
}
