import { percentDecoded } from '../../model/url-parts.ts';
import type { Observation } from '../rule.ts';

/** `has` says whether the page at `url` has an element of that id or name. */
export function brokenAnchor(url: string, fragment: string, has: (name: string) => boolean): Observation[] {
  // What follows `:~:` is text for the browser to find.
  const written = fragment.replace(/:~:.*/s, '');
  const name = percentDecoded(written);
  const needsNoElement = name === '' || name.toLowerCase() === 'top' || /[=&]/.test(name);
  // Sanitized Markdown has its ids prefixed, and a script that scrolls to them.
  if (needsNoElement || [written, name, `user-content-${name}`].some(has)) return [];
  return [
    { rule: 'broken-anchor', url: `${url}#${fragment}`, message: `the page has no element with the id "${name}"` },
  ];
}
