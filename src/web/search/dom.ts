import type { Span } from '../../model/search.ts';

export type Child = Node | string | false | undefined;

/** Strings become text nodes, so nothing from a crawled page is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children.filter((child) => child !== false && child !== undefined));
  return created;
}

/** Neighbours share a mark, so that `lru_cache` or a phrase reads as one match. */
export function highlighted(text: string, spans: Span[]): Child[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.filter(([start]) => start < text.length)) {
    const last = joined.at(-1);
    if (last && start - last[1] <= 1) last[1] = end;
    else joined.push([start, end]);
  }
  const pieces = joined.flatMap(([start, end], index) => [
    text.slice(joined[index - 1]?.[1] ?? 0, start),
    element('mark', {}, text.slice(start, end)),
  ]);
  return [...pieces, text.slice(joined.at(-1)?.[1] ?? 0)];
}

export function find<Found extends Element>(selector: string, kind: new () => Found): Found {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`The page lacks ${selector}.`);
}
