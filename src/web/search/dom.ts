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

export function highlighted(text: string, spans: Span[]): Child[] {
  const pieces = spans.flatMap(([start, end], index) => [
    text.slice(spans[index - 1]?.[1] ?? 0, start),
    element('mark', {}, text.slice(start, end)),
  ]);
  return [...pieces, text.slice(spans.at(-1)?.[1] ?? 0)];
}

export function find<Found extends Element>(selector: string, kind: new () => Found): Found {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`The page lacks ${selector}.`);
}
