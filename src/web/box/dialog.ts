import { MAX_COUNTED, type SearchQuery, type SearchResult } from '../../model/search.ts';
import { element } from '../dom.ts';
import { hitItems } from './hit-list.ts';
import type { Labels } from './labels.ts';

/** Where the box gets its hits. */
export type Source = (query: SearchQuery) => Promise<Pick<SearchResult, 'hits' | 'total'>>;

const PAGE_SIZE = 8;
const TYPING_PAUSE_MS = 80;

/** The modal dialog. The arrow keys move the real focus, so that Enter, Tab and a screen reader need no help. */
export class SearchDialog {
  readonly element = element('dialog', { part: 'dialog' }) as HTMLDialogElement;
  readonly #input = element('input', {
    type: 'search',
    autocomplete: 'off',
    autocapitalize: 'off',
    spellcheck: 'false',
    enterkeyhint: 'search',
    dir: 'auto',
  }) as HTMLInputElement;
  readonly #close = element('button', { type: 'button', class: 'close' });
  readonly #status = element('p', { role: 'status' });
  readonly #list = element('ul', { class: 'hits' });
  readonly #more = element('button', { type: 'button', class: 'more stop', hidden: '' });
  readonly #source: Source;
  #labels?: Labels;
  /** What the list answers, and how many pages of results it holds. */
  #shown = { text: '', pages: 0 };
  /** Counts the searches, so that a late answer is known as such. */
  #searches = 0;
  #timer?: number;

  constructor(source: Source) {
    this.#source = source;
    const form = element('form', { role: 'search' }, this.#input, this.#close);
    this.element.append(form, this.#status, element('div', { class: 'results' }, this.#list, this.#more));

    this.#input.addEventListener('input', () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.#search(1), TYPING_PAUSE_MS);
    });
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      void this.#openFirstHit();
    });
    this.#close.addEventListener('click', () => this.element.close());
    this.#more.addEventListener('click', () => void this.#showMore());
    this.element.addEventListener('click', (event) => this.#closeOnLeaving(event));
    this.element.addEventListener('keydown', (event) => this.#handleKey(event));
    // The site would take keys that are typed here for its own shortcuts: from outside, the input cannot be seen.
    for (const type of ['keydown', 'keypress', 'keyup'])
      this.element.addEventListener(type, (event) => event.stopPropagation());
  }

  open(labels: Labels): void {
    this.#labels = labels;
    this.element.ariaLabel = this.#input.ariaLabel = this.#input.placeholder = labels.search;
    this.#close.textContent = labels.close;
    this.#more.textContent = labels.more;
    this.#list.ariaLabel = labels.results;
    if (!this.element.open) this.element.showModal();
    this.#input.focus();
    this.#input.select();
    // The page may be in another language than when the list was made.
    if (this.#input.value !== '') void this.#search(1);
  }

  /** Resolves to whether its answer is the one that is shown. */
  async #search(page: number): Promise<boolean> {
    clearTimeout(this.#timer);
    const [text, labels, number] = [this.#input.value, this.#labels, ++this.#searches];
    const query = { text, limit: PAGE_SIZE, page, preferLang: document.documentElement.lang || undefined };
    const isEmpty = text.trim() === '';
    const result = isEmpty
      ? { hits: [], total: 0 }
      : await this.#source(query).catch((error: unknown) => console.error('The search box failed:', error));
    if (number !== this.#searches || !labels) return false;

    const { hits = [], total = 0 } = result ?? {};
    if (page === 1) this.#list.replaceChildren();
    this.#list.append(...hitItems(hits, labels));
    if (page === 1) this.#list.parentElement?.scrollTo(0, 0);
    this.#more.hidden = hits.length === 0 || page * PAGE_SIZE >= total;
    const count = `${labels.results}: ${total.toLocaleString(labels.lang)}${total >= MAX_COUNTED ? '+' : ''}`;
    this.#status.textContent = isEmpty ? '' : !result ? labels.failed : total === 0 ? labels.nothing : count;
    this.#shown = { text: result ? text : '', pages: page };
    return true;
  }

  async #showMore(): Promise<void> {
    const before = this.#list.childElementCount;
    if (await this.#search(this.#shown.pages + 1))
      (this.#list.children[before]?.querySelector('a') ?? this.#input).focus();
  }

  async #openFirstHit(): Promise<void> {
    // A phone's search key is pressed to put the keyboard away and see the results.
    if (matchMedia('(hover: none)').matches) this.#input.blur();
    else if (this.#shown.text === this.#input.value || (await this.#search(1))) this.#list.querySelector('a')?.click();
  }

  /** A link to this very page, or to one of its hash routes, loads no new page that would end the dialog. */
  #closeOnLeaving({ target, ctrlKey, metaKey, shiftKey }: MouseEvent): void {
    const followsLink = (target as Element).closest('a') && !ctrlKey && !metaKey && !shiftKey;
    if (followsLink || target === this.element) this.element.close();
  }

  #handleKey(event: KeyboardEvent): void {
    const { key, target, ctrlKey, metaKey, altKey, isComposing } = event;
    if (isComposing || altKey) return;
    if (key === 'Escape' || ((ctrlKey || metaKey) && key.toLowerCase() === 'k')) {
      event.preventDefault();
      this.element.close();
    } else if (key === 'ArrowDown' || key === 'ArrowUp') {
      event.preventDefault();
      this.#moveFocus(target as HTMLElement, key === 'ArrowDown' ? 1 : -1);
    } else if (!ctrlKey && !metaKey && (key === 'Backspace' || /^\S$/u.test(key))) {
      // The key then lands in the input, so typing goes on from anywhere.
      this.#input.focus();
    }
  }

  #moveFocus(from: HTMLElement, step: 1 | -1): void {
    const stops = [this.#input, ...this.element.querySelectorAll<HTMLElement>('.stop:not([hidden])')];
    const current = stops.includes(from) ? from : (from.closest('.hit')?.querySelector('a') ?? this.#input);
    stops.at((stops.indexOf(current) + step) % stops.length)?.focus();
  }
}
