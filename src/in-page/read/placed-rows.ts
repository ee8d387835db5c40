import { getComputedStyle } from '../natives.ts';

const MIN_ROWS = 3;

/** The children from top to bottom, if a script has placed them all. A virtual list reuses its rows in any order. */
export function placedRows(parent: Element | ShadowRoot): Element[] | undefined {
  if (!(parent.childElementCount >= MIN_ROWS) || !isPlaced(parent.firstElementChild)) return undefined;
  const hasOwnText = [...parent.childNodes].some((node) => node.nodeName === '#text' && node.textContent?.trim());
  const rows = [...parent.children];
  if (hasOwnText || !rows.every(isPlaced)) return undefined;
  return rows
    .map((row) => ({ row, top: row.getBoundingClientRect().top }))
    .sort((a, b) => a.top - b.top)
    .map(({ row }) => row);
}

function isPlaced(element: Element | null): boolean {
  if (!element || !/top|transform/.test(element.getAttribute('style') ?? '')) return false;
  return getComputedStyle(element).position === 'absolute';
}
