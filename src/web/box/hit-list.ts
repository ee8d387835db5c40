import type { SearchHit } from '../../model/search.ts';
import { element } from '../dom.ts';
import { highlighted, linkTo, otherEditions, sectionsOf, shortTitles, webAddress } from '../hit-parts.ts';
import type { Labels } from './labels.ts';

/** One item for each page. The arrow keys move among the links of the class `stop`. */
export function hitItems(hits: SearchHit[], labels: Labels): HTMLElement[] {
  const titles = shortTitles(hits);
  return hits.map((hit, at) => hitItem(hit, titles[at] ?? '', labels));
}

function hitItem(hit: SearchHit, title: string, labels: Labels): HTMLElement {
  const address = webAddress(hit.url, location.href);
  const { main, others } = sectionsOf(hit);
  const line = (className: string, ...[text, spans]: Parameters<typeof highlighted>): HTMLElement =>
    element('span', { class: className, dir: 'auto' }, ...highlighted(text, spans), ' ');

  const sections = others.map(({ anchor, heading, highlights }) =>
    element('li', {}, linkTo(address, anchor, 'stop', line('heading', heading, highlights))),
  );
  const editions = otherEditions(hit).map(({ url, label, lang }) => {
    const link = linkTo(webAddress(url, location.href), '', '', label);
    return element('li', { lang: lang || undefined }, link);
  });
  return element(
    'li',
    { class: 'hit' },
    linkTo(
      address,
      main?.anchor ?? '',
      'stop',
      line('title', title || hit.url, hit.titleHighlights),
      main && line('heading', main.heading, main.highlights),
      hit.snippet !== '' && line('snippet', hit.snippet, hit.highlights),
    ),
    sections.length > 0 && element('ul', { class: 'sections' }, ...sections),
    editions.length > 0 && element('ul', { class: 'editions', 'aria-label': labels.editions }, ...editions),
  );
}
