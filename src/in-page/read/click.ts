const PRESS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
const Pointer = PointerEvent;
const Key = KeyboardEvent;

/** The whole press of a mouse button, since some widgets act on its first half. An option is chosen from its list. */
export function click(element: Element): void {
  if (element.localName === 'option') return choose(element as HTMLOptionElement);
  for (const type of PRESS) {
    element.dispatchEvent(
      new Pointer(type, { bubbles: true, cancelable: true, composed: true, pointerType: 'mouse', detail: 1 }),
    );
  }
}

function choose(option: HTMLOptionElement): void {
  option.selected = true;
  for (const type of ['input', 'change']) option.closest('select')?.dispatchEvent(new Event(type, { bubbles: true }));
}

export function pressEscape(): void {
  const key = { key: 'Escape', code: 'Escape', keyCode: 27, bubbles: true, cancelable: true, composed: true };
  for (const type of ['keydown', 'keyup']) (document.activeElement ?? document).dispatchEvent(new Key(type, key));
}
