import { isPlaceholder } from '../../model/placeholder.ts';
import { Mark, type SnapshotElement } from '../../model/snapshot.ts';

const BOILERPLATE_TAGS = new Set(['nav', 'header', 'footer', 'aside']);
const BOILERPLATE_ROLES = new Set(['navigation', 'banner', 'contentinfo']);

export interface ShownText {
  /** The visible runs of text, placeholders left out. */
  runs: string[];
  /** There is nothing to read where the content belongs. */
  isBlank: boolean;
  hasPlaceholder: boolean;
}

/** A rough extraction from a snapshot: enough to decide whether to go on waiting. */
export function shownText(root: SnapshotElement): ShownText {
  const runs: string[] = [];
  const found = { main: false, textInMain: false, textOutside: false, placeholder: false };

  function walk(element: SnapshotElement, place: 'main' | 'boilerplate' | 'elsewhere'): void {
    if (element.marks & Mark.hidden) return;
    const { tag, attrs } = element;
    let here = place;
    if (tag === 'main' || attrs.role === 'main') here = 'main';
    else if (place !== 'main' && (BOILERPLATE_TAGS.has(tag) || BOILERPLATE_ROLES.has(attrs.role ?? '')))
      here = 'boilerplate';
    found.main ||= here === 'main';
    found.placeholder ||= attrs['aria-busy'] === 'true';

    for (const child of element.children) {
      if (typeof child !== 'string') {
        walk(child, here);
        continue;
      }
      const run = element.marks & Mark.invisible ? '' : child.trim();
      if (run === '') continue;
      if (isPlaceholder(run)) {
        found.placeholder = true;
        continue;
      }
      runs.push(run);
      found.textInMain ||= here === 'main';
      found.textOutside ||= here === 'elsewhere';
    }
  }

  walk(root, 'elsewhere');
  return { runs, isBlank: !found.textInMain && (found.main || !found.textOutside), hasPlaceholder: found.placeholder };
}

/** False for a placeholder, and for a sign such as the arrow of an accordion. */
export function saysSomething(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text) && !isPlaceholder(text.trim());
}

export function lengthOf(runs: string[]): number {
  let length = 0;
  for (const run of runs) length += run.length;
  return length;
}
