import type { SearchHit } from '../../model/search.ts';
import { percentDecoded } from '../../model/url-parts.ts';
import { element } from '../dom.ts';
import { highlighted, linkTo, otherEditions, sectionsOf, shortTitles, webAddress } from '../hit-parts.ts';

export function hitViews(hits: SearchHit[]): HTMLElement[] {
  const titles = shortTitles(hits);
  return hits.map((hit, at) => hitView(hit, titles[at] ?? ''));
}

function hitView(hit: SearchHit, title: string): HTMLElement {
  const { url, titleHighlights, snippet, highlights } = hit;
  const address = webAddress(url);
  const { main, others } = sectionsOf(hit);
  const name = title ? highlighted(title, titleHighlights) : ['Untitled page'];

  return element(
    'li',
    { class: 'hit' },
    element('h2', { dir: 'auto' }, linkTo(address, main?.anchor ?? '', 'target', ...name)),
    element('p', { class: 'breadcrumb' }, address ? breadcrumbOf(address).join(' › ') : url),
    main && element('p', { class: 'section', dir: 'auto' }, ...highlighted(main.heading, main.highlights)),
    snippet !== '' && element('p', { class: 'snippet', dir: 'auto' }, ...highlighted(snippet, highlights)),
    linkList(
      'Other sections that match',
      others.map((other) => linkTo(address, other.anchor, '', ...highlighted(other.heading, other.highlights))),
    ),
    linkList(
      'Other versions and languages',
      otherEditions(hit).map((edition) => linkTo(webAddress(edition.url), '', 'edition', edition.label)),
    ),
  );
}

function linkList(label: string, links: HTMLElement[]): HTMLElement | false {
  const items = links.map((link) => element('li', {}, link));
  return items.length > 0 && element('ul', { class: 'others', 'aria-label': label }, ...items);
}

function breadcrumbOf({ host, pathname, search, hash }: URL): string[] {
  const steps = `${pathname.replace(/(\/index)?\.html?$/, '')}/${hash.replace(/^#!?/, '')}`.split('/');
  return [host, ...steps, search].filter(Boolean).map(percentDecoded);
}
