import type { MapPage, PageLinks } from '../../model/crawl-map.ts';
import { button, byId, type Child, element, render } from '../dom.ts';
import type { Crawl } from './crawl.ts';
import { LongLists } from './long-lists.ts';
import { isInTrouble, mark, pageLink, tag } from './marks.ts';
import { formatCount, LOAD_NAMES, STATUS_NAMES } from './words.ts';

/** All that is known of the selected page. */
export class Details {
  readonly #panel = byId('details');
  readonly #lists = new LongLists(this.#panel, () => this.#render());
  readonly #crawl: Crawl;
  #page: MapPage | undefined;
  #links: PageLinks | undefined;

  constructor(crawl: Crawl) {
    this.#crawl = crawl;
  }

  show(page: MapPage | undefined, links: PageLinks | undefined): void {
    if (page?.url !== this.#page?.url) {
      this.#lists.shorten();
      this.#panel.scrollTop = 0;
    }
    this.#page = page;
    this.#links = links;
    this.#panel.hidden = !page;
    this.#render();
  }

  #render(): void {
    if (!this.#page) return;
    const { url, title, outcome, orphan, change } = this.#page;
    const href = /^https?:\/\//.test(url) ? url : undefined;
    render(
      this.#panel,
      button('page', '', { class: 'close', 'aria-label': 'Close the details' }, '×'),
      element('h2', {}, element('bdi', {}, title ?? this.#crawl.nameOf(url))),
      element('a', { class: 'address', href, target: '_blank', rel: 'noreferrer' }, url),
      element(
        'p',
        { class: 'verdict' },
        mark(outcome),
        STATUS_NAMES[outcome],
        orphan && tag('orphan'),
        change && tag(change),
      ),
      element('dl', {}, ...this.#facts(this.#page)),
      this.#links && this.#list('Links in', this.#links.linksIn),
      this.#links && this.#list('Links out', this.#links.linksOut),
    );
  }

  #facts({ url, reason, redirectsTo, duplicateOf, foundOn, path, depth, outcome, orphan }: MapPage): HTMLElement[] {
    const link = (to: string | undefined): Child => to !== undefined && pageLink(this.#crawl, to);
    const hold = this.#crawl.holds.find(({ pages }) => pages.some((page) => page.url === url));
    const isLeft = outcome === 'waiting' && this.#crawl.source?.state !== 'running';
    const facts: Record<string, Child> = {
      Why: isLeft ? 'The crawl ended before its turn' : reason,
      Held: hold && `Because ${hold.reason}. ${hold.release}`,
      'Leads to': link(redirectsTo),
      'Same as': link(duplicateOf),
      Orphan: orphan && 'A sitemap lists it, but no page links to it',
      Loaded: path ? LOAD_NAMES[path] : outcome === 'waiting' ? 'Not yet' : 'Never requested',
      'Found on': foundOn === url ? 'A sitemap' : link(foundOn),
      Depth:
        depth === undefined
          ? 'No links lead here from a seed'
          : depth === 0
            ? 'A seed'
            : `${formatCount(depth, 'click')} from a seed`,
    };
    return Object.entries(facts).flatMap(([name, value]) =>
      value ? [element('dt', {}, name), element('dd', {}, value)] : [],
    );
  }

  /** Broken pages come first, as they are what somebody has to mend. */
  #list(name: string, ids: number[]): HTMLElement {
    const pages = ids
      .flatMap((id) => this.#crawl.pages[id] ?? [])
      .sort((a, b) => Number(isInTrouble(b)) - Number(isInTrouble(a)));
    return this.#lists.list(name, pages, ({ url }) => [pageLink(this.#crawl, url)]);
  }
}
