import { actionIn, wordsOf } from '../../model/actions.ts';
import type { Tracker } from '../tracker.ts';

const PRESS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
const Pointer = PointerEvent;

/** The whole press of a mouse button: some widgets act on its first half. */
export function click(element: Element): void {
  for (const type of PRESS) {
    element.dispatchEvent(
      new Pointer(type, { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', detail: 1 }),
    );
  }
}

export function labelOf(element: Element): string {
  return (element.getAttribute('aria-label') ?? element.textContent ?? '').trim().slice(0, 100);
}

/** Whether the control's label says that it does something, in place of showing something. */
export function looksLikeAction(element: Element): boolean {
  const words = wordsOf(labelOf(element));
  // The verb need not come first: "Yes, delete it".
  return words.some((_, start) => actionIn(words.slice(start).join(' ')) !== undefined);
}

/**
 * Yields each control that `find` offers, once. It asks again after every click and knows controls by their place
 * and label, because a click may replace them all.
 */
export function* eachControl(
  tracker: Tracker,
  selector: string,
  accepts: (element: Element) => boolean,
): Generator<Element> {
  const done = new Set<string>();
  for (let found = true; found; ) {
    found = false;
    const seen = new Map<string, number>();
    for (const element of tracker.liveRoots().flatMap((root) => [...root.querySelectorAll(selector)])) {
      const label = `${element.localName} ${labelOf(element)}`;
      seen.set(label, (seen.get(label) ?? 0) + 1);
      const name = `${label} ${seen.get(label)}`;
      if (done.has(name) || !isClickable(element) || !accepts(element)) continue;
      done.add(name);
      found = true;
      yield element;
      break;
    }
  }
}

function isClickable(element: Element): boolean {
  const { form, type } = element as Partial<HTMLButtonElement>;
  if (form && (type === 'submit' || type === 'reset')) return false;
  return !element.matches(':disabled, [aria-disabled=true]') && element.checkVisibility();
}
