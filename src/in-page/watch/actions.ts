import { interceptCall } from '../intercept.ts';
import { listen } from '../natives.ts';
import type { Tracker } from '../tracker.ts';

/** Keeps a press from doing what the host cannot refuse: submit a form, use the clipboard, or go back in history. */
export function watchActions(tracker: Tracker): void {
  const refuse = (owner: object | undefined, names: string[], result?: () => unknown): void => {
    for (const name of names) {
      interceptCall(owner, name, (proceed) => {
        if (tracker.pressing === undefined) return proceed();
        tracker.actions += 1;
        return result?.();
      });
    }
  };
  refuse(HTMLFormElement.prototype, ['submit', 'requestSubmit']);
  refuse(History.prototype, ['back', 'forward', 'go']);
  refuse(Document.prototype, ['execCommand'], () => true);
  refuse(navigator.clipboard, ['write', 'writeText'], async () => {});

  const onSubmit = (event: Event): void => {
    if (tracker.pressing === undefined) return;
    tracker.actions += 1;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  listen(window, 'submit', onSubmit, { capture: true });
}
