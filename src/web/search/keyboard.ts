/** The arrows move the real focus, so that Enter, Tab and a screen reader need no help. */
export function handleKeys(input: HTMLInputElement, clear: () => void): void {
  document.addEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (event.isComposing || altKey) return;
    const isInBox = target === input;

    if (ctrlKey || metaKey ? key === 'k' : key === '/' && !isInBox) {
      event.preventDefault();
      input.focus();
      input.select();
    } else if (ctrlKey || metaKey || target instanceof HTMLSelectElement) {
      return;
    } else if (key === 'Escape') {
      event.preventDefault();
      if (isInBox) clear();
      else input.focus();
    } else if (key === 'ArrowDown' || key === 'ArrowUp') {
      if (moveFocus(input, key === 'ArrowDown' ? 1 : -1)) event.preventDefault();
    } else if (!isInBox && (key === 'Backspace' || /^\S$/u.test(key))) {
      // The key then lands in the box, so typing goes on from anywhere.
      input.focus();
    }
  });
}

function moveFocus(input: HTMLInputElement, direction: 1 | -1): boolean {
  const stops = [input, ...document.querySelectorAll<HTMLElement>('.hit .target, .pager [rel=next]')];
  const focused = document.activeElement;
  const current = focused?.closest('.hit')?.querySelector('.target') ?? focused;
  const next = stops[stops.findIndex((stop) => stop === current) + direction];
  next?.focus({ preventScroll: true });
  (next?.closest('.hit') ?? next)?.scrollIntoView({ block: 'nearest' });
  return next !== undefined;
}
