import type { SearchHit, SearchResult } from '../model/search.ts';
import { defuse, inert } from './inert.ts';
import { paragraphs } from './lists.ts';
import type { Palette } from './palette.ts';
import { formatCount } from './quantities.ts';

export function formatHits({ source, hits }: Pick<SearchResult, 'source' | 'hits'>, palette: Palette): string {
  if (hits.length === 0) return `No pages match in ${inert(source)}.`;
  return paragraphs([
    ...hits.map((hit, index) => formatHit(hit, index + 1, palette)),
    [palette.dim(`${formatCount(hits.length, 'hit')} from ${inert(source)}`)],
  ]);
}

function formatHit(hit: SearchHit, rank: number, palette: Palette): string[] {
  const { url, title, section } = hit;
  const place = section?.heading && section.heading !== title ? ` › ${inert(section.heading)}` : '';
  // A hash route has no room for a second fragment.
  const link = section?.anchor && !url.includes('#') ? `${url}#${section.anchor}` : url;
  const number = `${rank}. `;
  const details = [palette.cyan(inert(link)), ...(hit.snippet === '' ? [] : [highlighted(hit, palette)])];
  return [
    `${number}${palette.bold(inert(title) || '(untitled)')}${place}`,
    ...details.map((line) => ' '.repeat(number.length) + line),
  ];
}

function highlighted({ snippet, highlights }: SearchHit, palette: Palette): string {
  const text = defuse(snippet);
  let painted = '';
  let position = 0;
  for (const [start, end] of highlights.toSorted(([a], [b]) => a - b)) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    painted += text.slice(position, from) + palette.bold(palette.yellow(text.slice(from, end)));
    position = end;
  }
  return painted + text.slice(position);
}
