import type { MapPage } from '../../model/crawl-map.ts';
import { button, byId, element, onPress, render } from '../dom.ts';
import type { Crawl } from './crawl.ts';
import { mark, tag } from './marks.ts';
import { formatCount, formatNumber, STATUS_NAMES } from './words.ts';

const ROWS_AT_ONCE = 50;
const ALPHABET = new Intl.Collator('en', { numeric: true });

interface Column {
  name: string;
  class: string;
  compare: (a: MapPage, b: MapPage) => number;
  startsDescending?: boolean;
}

const LINKS_IN: Column = {
  name: 'Links in',
  class: 'number',
  compare: (a, b) => a.inlinks - b.inlinks,
  startsDescending: true,
};
const COLUMNS: Column[] = [
  { name: 'Page', class: 'page', compare: (a, b) => ALPHABET.compare(a.url, b.url) },
  {
    name: 'Outcome',
    class: 'outcome',
    compare: (a, b) => ALPHABET.compare(`${a.outcome} ${a.rule}`, `${b.outcome} ${b.rule}`),
  },
  LINKS_IN,
  { name: 'Links out', class: 'number extra', compare: (a, b) => a.outlinks - b.outlinks, startsDescending: true },
  {
    name: 'Depth',
    class: 'number extra',
    compare: (a, b) => (a.depth ?? Number.MAX_VALUE) - (b.depth ?? Number.MAX_VALUE),
  },
];

/** The pages as a sorted table, a screenful or two at a time. */
export class PageTable {
  readonly #crawl: Crawl;
  #pages: MapPage[] = [];
  #selected: MapPage | undefined;
  #column = LINKS_IN;
  #descending = true;
  #first = 0;

  constructor(crawl: Crawl) {
    this.#crawl = crawl;
    onPress(byId('columns'), 'sort', (name) =>
      this.#sortBy(COLUMNS.find((column) => column.name === name) ?? LINKS_IN),
    );
    byId('previous').addEventListener('click', () => this.#turn(-ROWS_AT_ONCE));
    byId('next').addEventListener('click', () => this.#turn(ROWS_AT_ONCE));
  }

  show(pages: MapPage[], selected: MapPage | undefined): void {
    const { compare } = this.#column;
    this.#pages = pages.toSorted((a, b) => (this.#descending ? compare(b, a) : compare(a, b)) || a.id - b.id);
    this.#selected = selected;
    if (this.#first >= pages.length) this.rewind();
    this.#render();
  }

  rewind(): void {
    this.#first = 0;
  }

  #sortBy(column: Column): void {
    this.#descending = column === this.#column ? !this.#descending : column.startsDescending === true;
    this.#column = column;
    this.rewind();
    this.show(this.#pages, this.#selected);
  }

  #turn(rows: number): void {
    if (!this.#pages[this.#first + rows]) return;
    this.#first += rows;
    this.#render();
  }

  #render(): void {
    const shown = this.#pages.slice(this.#first, this.#first + ROWS_AT_ONCE);
    const [last, total] = [this.#first + shown.length, this.#pages.length];
    render(byId('columns'), ...COLUMNS.map((column) => this.#heading(column)));
    render(byId('rows'), ...shown.map((page) => this.#row(page)));

    const part = total > ROWS_AT_ONCE ? `${formatNumber(this.#first + 1)}–${formatNumber(last)} of ` : '';
    render(byId('range'), total === 0 ? 'No page matches.' : part + formatCount(total, 'page'));
    for (const [id, isAtEnd] of Object.entries({ previous: this.#first === 0, next: last === total })) {
      byId(id).hidden = total <= ROWS_AT_ONCE;
      // A button that is really disabled would drop the focus.
      byId(id).setAttribute('aria-disabled', String(isAtEnd));
    }
  }

  #heading(column: Column): HTMLElement {
    const order = this.#descending ? 'descending' : 'ascending';
    const attributes = { scope: 'col', class: column.class, 'aria-sort': column === this.#column ? order : undefined };
    const arrow = element('span', { class: 'arrow', 'aria-hidden': 'true' });
    return element('th', attributes, button('sort', column.name, {}, column.name, arrow));
  }

  #row(page: MapPage): HTMLElement {
    const { url, title, outcome, reason, inlinks, outlinks, depth, orphan } = page;
    const note = reason ?? title;
    const cells = [
      [
        element('button', { type: 'button', class: 'page-link address' }, this.#crawl.nameOf(url)),
        orphan && tag('orphan'),
        note && element('bdi', { class: 'note' }, note),
      ],
      [mark(outcome), STATUS_NAMES[outcome]],
      [formatNumber(inlinks)],
      [formatNumber(outlinks)],
      [depth === undefined ? '–' : formatNumber(depth)],
    ];
    return element(
      'tr',
      { 'data-page': url, 'aria-current': page === this.#selected ? 'true' : undefined },
      ...cells.map((content, index) => element('td', { class: COLUMNS[index]?.class }, ...content)),
    );
  }
}
