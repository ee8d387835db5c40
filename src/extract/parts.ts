import type { SnapshotElement } from '../model/snapshot.ts';
import { withoutFragment } from '../model/url-parts.ts';
import type { Part } from './outline.ts';

const BY_TAG = new Map<string, Part>([
  ['label', 'field'],
  ['pre', 'code'],
  ['code', 'code'],
  ['time', 'time'],
]);

/** What the text in an element is part of. All that stands in a link or a button belongs to it. */
export function partOf(element: SnapshotElement, outer: Part, pageUrl: string): Part {
  const { tag, attrs } = element;
  if (isPressed(outer)) return outer;
  const href = tag === 'a' ? attrs.href : undefined;
  if (href === undefined && tag !== 'button' && attrs.role !== 'button') return BY_TAG.get(tag) ?? outer;
  if (opensPanel(element)) return href === undefined ? outer : 'link';
  if (href === undefined || /#$|^javascript:/.test(href)) return 'button';
  return isJump(href, pageUrl) ? 'jump' : 'link';
}

export function isPressed(part: Part): boolean {
  return part === 'link' || part === 'jump' || part === 'button';
}

function isJump(href: string, pageUrl: string): boolean {
  return /#[^/!]/.test(href) && withoutFragment(href) === withoutFragment(pageUrl);
}

/** The label of a tab or an accordion is a heading in all but name. */
function opensPanel({ attrs }: SnapshotElement): boolean {
  const isDisclosure = attrs['aria-expanded'] !== undefined && attrs['aria-haspopup'] === undefined;
  return isDisclosure || attrs.role === 'tab' || (attrs['data-bs-toggle'] ?? attrs['data-toggle']) !== undefined;
}
