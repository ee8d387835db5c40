import { interceptCall } from '../intercept.ts';
import { listen } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

/**
 * An animation tells of its end only with the next frame, though it may count as finished before. What the page does
 * then, such as start the real transition, is still to come.
 */
export function watchAnimations(tracker: Tracker): void {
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
