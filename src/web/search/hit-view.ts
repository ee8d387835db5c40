import { sectionUrl } from '../../model/document.ts';
import type { FoundSection, SearchHit, Span } from '../../model/search.ts';
import { percentDecoded } from '../../model/url-parts.ts';
import { type Child, element } from '../dom.ts';

/** The last part of a title, as in "Pricing | Acme". */
const TITLE_ENDING = /(?<=\S) [-–—|·•:]+ (?!.* [-–—|·•:]+ ).+$/;

export function hitViews(hits: SearchHit[]): HTMLElement[] {
  // An ending that most hits share is the site's name, and tells them apart no better than the breadcrumb does.
  const endings = hits.map(({ title }) => TITLE_ENDING.exec(title)?.[0]);
  const isShared = (ending: string): boolean =>
    endings.filter((other) => other === ending).length > Math.max(1, hits.length / 2);
  const shared = endings.find((ending) => ending && isShared(ending));
  return hits.map((hit) =>
    hitView(hit, shared && hit.title.endsWith(shared) ? hit.title.slice(0, -shared.length) : hit.title),
  );
}

function hitView(hit: SearchHit, title: string): HTMLElement {
  const { url, titleHighlights, section, otherSections, snippet, highlights } = hit;
  const address = webAddress(url);
  // A page's first heading mostly repeats its title, and the top of the page is then the better place to land.
  const isNews = ({ heading }: FoundSection): boolean =>
    !['', title, hit.title.replace(TITLE_ENDING, '')].includes(heading);
  const shown = section && isNews(section) ? section : undefined;
  const others = otherSections.filter(isNews);

  const linkTo = (target: FoundSection | undefined, className: string, children: Child[]): HTMLElement =>
    address
      ? element('a', { class: className, href: sectionUrl(address.href, target?.anchor ?? '') }, ...children)
      : element('span', {}, ...children);

  return element(
    'li',
    { class: 'hit' },
    element(
      'h2',
      { dir: 'auto' },
      linkTo(shown, 'target', title ? highlighted(title, titleHighlights) : ['Untitled page']),
    ),
    element('p', { class: 'breadcrumb' }, address ? breadcrumbOf(address).join(' › ') : url),
    shown && element('p', { class: 'section', dir: 'auto' }, ...highlighted(shown.heading, shown.highlights)),
    snippet !== '' && element('p', { class: 'snippet', dir: 'auto' }, ...highlighted(snippet, highlights)),
    others.length > 0 &&
      element(
        'ul',
        { class: 'others', 'aria-label': 'Other sections that match' },
        ...others.map((other) => element('li', {}, linkTo(other, '', highlighted(other.heading, other.highlights)))),
      ),
  );
}

/** A shared index can hold any address, and following one such as `javascript:` would run it. */
function webAddress(url: string): URL | undefined {
  try {
    const address = new URL(url);
    return ['http:', 'https:'].includes(address.protocol) ? address : undefined;
  } catch {
    return undefined;
  }
}

function breadcrumbOf({ host, pathname, search, hash }: URL): string[] {
  const steps = `${pathname.replace(/(\/index)?\.html?$/, '')}/${hash.replace(/^#!?/, '')}`.split('/');
  return [host, ...steps, search].filter(Boolean).map(percentDecoded);
}

/** Neighbours share a mark, so that `lru_cache` or a phrase reads as one match. */
function highlighted(text: string, spans: Span[]): Child[] {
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
