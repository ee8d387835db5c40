import type { MapPage } from '../../model/crawl-map.ts';
import type { PageStatus } from '../../model/link-graph.ts';
import { button, element } from '../dom.ts';
import type { Crawl } from './crawl.ts';

export function isInTrouble({ outcome }: MapPage): boolean {
  return outcome === 'gone' || outcome === 'failed';
}

/** The colour and shape that an outcome has in the graph. */
export function mark(status: PageStatus): HTMLElement {
  return element('span', { class: `mark ${status}` });
}

export function tag(text: string): HTMLElement {
  return element('span', { class: `tag ${text}` }, text);
}

/** A URL that selects its page, or plain text if the crawl has none. */
export function pageLink(crawl: Crawl, url: string): HTMLElement {
  const page = crawl.pageAt(url);
  const name = element('span', { class: 'address' }, crawl.nameOf(url));
  return page ? button('page', url, { class: 'page-link' }, mark(page.outcome), name) : name;
}
