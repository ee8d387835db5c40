// Runs in every document before the page's own scripts.

import { createAgent } from './agent.ts';
import { interceptCall } from './intercept.ts';
import { adoptPageLanguage } from './language.ts';
import { defineProperty, listen } from './natives.ts';
import { blockServiceWorkers } from './service-worker.ts';
import { SizeGuard } from './size-guard.ts';
import { Tracker } from './tracker.ts';
import { watchActions } from './watch/actions.ts';
import { watchBrowserWork } from './watch/browser-work.ts';
import { watchDocument } from './watch/document.ts';
import { watchLeaving } from './watch/leaving.ts';
import { watchMessages } from './watch/messages.ts';
import { watchRequests } from './watch/requests.ts';
import { watchRouter } from './watch/router.ts';
import { watchSockets } from './watch/sockets.ts';
import { dropSpeculationRules } from './watch/speculation.ts';
import { watchTimers } from './watch/timers.ts';
import { watchViewport } from './watch/viewport.ts';

type Watched = Window & { __renderCrawl?: { tracker: Tracker } };

function trackerOfTop(): Tracker | undefined {
  try {
    return (window.top as Watched).__renderCrawl?.tracker;
  } catch {
    return undefined; // A frame of another origin is not read.
  }
}

adoptPageLanguage();

const tracker = window === window.top ? (trackerOfTop() ?? new Tracker()) : trackerOfTop();

// A frame keeps its window, and our patches with it, when its first document arrives.
if (tracker && (window as Watched).__renderCrawl) {
  watchDocument(tracker);
} else if (tracker) {
  defineProperty(window, '__renderCrawl', { value: { ...createAgent(tracker), tracker } });
  watchDocument(tracker);
  watchTimers(tracker);
  watchRequests(tracker);
  watchSockets(tracker);
  watchMessages(tracker);
  watchBrowserWork(tracker);
  watchViewport(tracker);
  watchAnimations(tracker);
  watchLeaving(tracker);
  watchRouter(tracker);
  watchActions(tracker);
  dropSpeculationRules();
  blockServiceWorkers();
} else {
  // A frame of another origin is not read, but its layout could block the page's renderer.
  new SizeGuard(() => []).watch(window);
}

/**
 * An animation tells of its end only with the next frame, though it may count as finished before. What the page does
 * then, such as start the real transition, is still to come.
 */
function watchAnimations(tracker: Tracker): void {
  const needFrame = (): void => {
    tracker.needsFrame = true;
  };
  const starting = (proceed: () => unknown): unknown => {
    needFrame();
    return proceed();
  };
  interceptCall(Element.prototype, 'animate', starting);
  interceptCall(Animation.prototype, 'play', starting);
  for (const type of ['transitionrun', 'animationstart']) listen(window, type, needFrame, { capture: true });
}
