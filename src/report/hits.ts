import { formatCount } from '../model/count.ts';
import { sectionUrl } from '../model/document.ts';
import { MAX_COUNTED, type SearchHit, type SearchResult } from '../model/search.ts';
import { defuse, inert } from './inert.ts';
import { paragraphs } from './lists.ts';
import type { Palette } from './palette.ts';

export function formatHits({ source, hits, total, corrections }: SearchResult, palette: Palette): string {
  if (hits.length === 0) return `No pages match in ${inert(source)}.`;
  const count =
    total > hits.length
      ? `${hits.length} of ${total}${total >= MAX_COUNTED ? '+' : ''} hits`
      : formatCount(hits.length, 'hit');
  const meant = corrections.length > 0 ? ` for ${corrections.map((words) => `"${inert(words)}"`).join(' or ')}` : '';
  return paragraphs([
    ...hits.map((hit, index) => formatHit(hit, index + 1, palette)),
    [palette.dim(`${count}${meant} from ${inert(source)}`)],
  ]);
}

function formatHit(hit: SearchHit, rank: number, palette: Palette): string[] {
  const { url, title, section } = hit;
  // A page's first heading mostly repeats its title, less the site's name.
  const place = section && !title.startsWith(section.heading) ? ` › ${inert(section.heading)}` : '';
  const link = sectionUrl(url, section?.anchor ?? '');
  const number = `${rank}. `;
  const details = [
    palette.cyan(inert(link)),
    ...(hit.snippet === '' ? [] : [highlighted(hit, palette)]),
    ...further(hit, palette),
  ];
  return [
    `${number}${palette.bold(inert(title) || '(untitled)')}${place}`,
    ...details.map((line) => ' '.repeat(number.length) + line),
  ];
}

/** The sections whose headings match too, and the page's other versions and languages. */
function further({ url, otherSections, editions = [] }: SearchHit, palette: Palette): string[] {
  const named = otherSections.filter(({ highlights }) => highlights.length > 0);
  const others = editions
    .filter((edition) => edition.url !== url)
    .map(({ lang, version }) => `${version} ${lang}`.trim());
  return [
    ...named.map(({ heading, anchor }) => `› ${inert(heading)} ${palette.dim(inert(`#${anchor}`))}`),
    ...(others.length > 0 ? [palette.dim(`Also in: ${inert(others.join(', '))}`)] : []),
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
