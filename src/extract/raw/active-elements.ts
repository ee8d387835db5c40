import { labelStem } from '../../model/controls.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';
import { textOf } from '../tree.ts';
import type { ScriptLiterals } from './script-literals.ts';

/** Only a browser can say what these show. */
const BROWSER_TAGS = new Set(['iframe', 'frame', 'slot']);
const MAX_PLACEHOLDER_CHARS = 20;

/** A trait that no full load clears: a page with it always runs its scripts. */
export const BROWSER_ONLY = 'needs a browser';

/** Adds the ways in which this element gets code run without a script asking for it. */
export function addActiveTraits(element: SnapshotElement, literals: ScriptLiterals, traits: Set<string>): void {
  const { tag, attrs } = element;
  if (BROWSER_TAGS.has(tag)) traits.add(BROWSER_ONLY);
  // A custom element is told of its attributes.
  if (tag.includes('-') || attrs.is !== undefined) traits.add(`<${tag}> ${JSON.stringify(attrs)}`);
  // What a control shows may not be in the page until it is pressed.
  if (isControl(element))
    traits.add(`<${tag} ${attrs.class ?? ''}> ${labelStem(attrs['aria-label'] ?? textOf(element))}`);
  // An id is also a global variable, whose use cannot be seen.
  if (attrs.id !== undefined && isEmptyBox(element) && literals.mentions(attrs.id)) traits.add(`#${attrs.id}`);
  for (const name in attrs) if (name.startsWith('on')) traits.add(`[${name}=${attrs[name]}]`);
}

function isControl({ tag, attrs }: SnapshotElement): boolean {
  const { role, href } = attrs;
  if (role === 'button' || role === 'tab' || attrs['aria-expanded'] !== undefined) return true;
  return tag === 'a' ? href?.startsWith('javascript:') === true : tag === 'button' || tag === 'select';
}

function isEmptyBox({ marks, children }: SnapshotElement): boolean {
  const isEmpty = children.every((child) => typeof child === 'string' && child.length < MAX_PLACEHOLDER_CHARS);
  return (marks & Mark.block) !== 0 && isEmpty;
}
