import { interceptCall } from '../intercept.ts';
import { listen, runsScripts } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

const MAX_ERRORS = 20;

/** Tracks a document's loading, its shadow roots and its uncaught errors. */
export function watchDocument(tracker: Tracker): void {
  tracker.roots.add(document);
  tracker.size.watch(window);

  // The first, empty document of a frame never loads, and one that runs no scripts never says that it has.
  if (runsScripts && document.readyState === 'loading' && location.href !== 'about:blank') {
    const isTop = window === window.top;
    const parsed = tracker.beginUnnamed(
      'load',
      () => (isTop ? Number.POSITIVE_INFINITY : tracker.idleTimeoutMs()),
      window,
    );
    const loaded = tracker.beginUnnamed('load', () => tracker.idleTimeoutMs(), window);
    listen(document, 'readystatechange', () => {
      // The text is observed only from now on, or every node that the parser adds would be reported.
      tracker.text.observe(document);
      parsed();
      if (document.readyState === 'complete') loaded();
    });
    listen(window, 'pagehide', () => {
      parsed();
      loaded();
    });
  } else {
    tracker.text.observe(document);
  }

  interceptCall(Element.prototype, 'attachShadow', (proceed: () => ShadowRoot) => {
    const root = proceed();
    tracker.addShadowRoot(root);
    return root;
  });

  const record = (error: unknown): void => {
    if (tracker.errors.length >= MAX_ERRORS || tracker.pressing !== undefined) return;
    tracker.errors.push((error instanceof Error ? `${error.name}: ${error.message}` : String(error)).slice(0, 500));
  };
  listen(window, 'error', (event: ErrorEvent) => record(event.error ?? event.message));
  listen(window, 'unhandledrejection', (event: PromiseRejectionEvent) => record(event.reason));
}
