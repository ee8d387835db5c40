import {
  asHtml,
  type Match,
  type Passage,
  type ScrapeRules,
  type Selector,
  type SelectorSet,
} from '../../model/docsearch.ts';
import type { Snapshot, SnapshotElement } from '../../model/snapshot.ts';
import { anchorOf } from '../anchors.ts';
import { htmlOf, type Matcher } from './match.ts';

/** One passage for each match, in the page's order. An element that two selectors match belongs to the higher level. */
export function readPassages(
  { root, url }: Snapshot,
  { levels, content, minIndexedLevel }: SelectorSet,
  { keepTags, onlyContentLevel }: ScrapeRules,
  match: Matcher,
): Passage[] {
  const selectors = content ? [...levels, content] : levels;
  const matched = selectors.map((selector) => byElement(selector.global ? [] : match(root, selector)));
  const globals = levels.map((level) => (level.global ? htmlOf(match(root, level), level.stripChars, keepTags) : ''));

  const passages: Passage[] = [];
  const headings: ({ text: string; anchor: string } | undefined)[] = [];
  const ancestors: SnapshotElement[] = [];

  function take(element: SnapshotElement, level: number, { stripChars }: Selector): void {
    const text = htmlOf(matched[level]?.get(element) ?? [], stripChars, keepTags);
    const isHeading = level < levels.length;
    if (isHeading) {
      headings.length = level;
      headings.push({ text, anchor: anchorOf(element, ancestors, url) });
    }
    if (text === '' || level < minIndexedLevel || (isHeading && onlyContentLevel)) return;

    const trail = levels.map(
      ({ defaultValue = '' }, at) => (at <= level && globals[at]) || headings[at]?.text || asHtml(defaultValue) || null,
    );
    const anchor = headings.findLast((heading) => heading?.anchor)?.anchor ?? '';
    passages.push(isHeading ? { trail, level, anchor } : { trail, content: text, anchor });
  }

  function visit(element: SnapshotElement): void {
    const level = matched.findIndex((matches) => matches.has(element));
    const selector = selectors[level];
    if (selector) take(element, level, selector);
    ancestors.push(element);
    for (const child of element.children) if (typeof child !== 'string') visit(child);
    ancestors.pop();
  }

  visit(root);
  return passages;
}

function byElement(matches: Match[]): Map<SnapshotElement, Match[]> {
  const groups = new Map<SnapshotElement, Match[]>();
  for (const match of matches) groups.set(match.element, [...(groups.get(match.element) ?? []), match]);
  return groups;
}
