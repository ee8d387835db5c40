import type { Span } from '../../model/search.ts';
import { type Child, element } from '../dom.ts';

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
