import { FILTERS, MAX_COUNTED, type SearchResult } from '../../model/search.ts';
import { type Child, element } from '../dom.ts';
import { hitViews } from './hit-view.ts';
import { addressOf, PAGE_SIZE, type State } from './state.ts';

/** What stands under the search box. A link with the class `step` leads to another state of this page. */
export interface View {
  /** One line, which a screen reader speaks. */
  status: string;
  content: HTMLElement[];
}

export function welcomeView(): View {
  return notice('Search what was crawled', [
    'Results come as you type. The start of a word is enough, and accents or a typo do no harm.',
  ]);
}

export function emptyIndexView(isCrawling = false): View {
  if (isCrawling) {
    const map = element('a', { href: '/map' }, 'crawl map');
    return notice('The first crawl is under way', [
      'Its pages can be searched once it ends. The ',
      map,
      ' shows how far it is.',
    ]);
  }
  return notice(
    'Nothing has been crawled yet',
    [
      'Crawl a site, from the same folder and with the same index flags as this server. This page notices when it is done.',
    ],
    element('code', { class: 'command' }, 'render-crawl https://docs.example.com/'),
  );
}

export function failureView(message: string, retry: () => void): View {
  const button = element('button', { class: 'action' }, 'Try again');
  button.addEventListener('click', retry);
  return { ...notice('Search is not available', [message], button), status: 'The search failed' };
}

export function resultsView(state: State, result: SearchResult): View {
  const { hits, total, corrections } = result;
  if (hits.length === 0) return noResultsView(state, total);
  const count = `${total.toLocaleString('en')}${total >= MAX_COUNTED ? '+' : ''} ${total === 1 ? 'result' : 'results'}`;
  const list = element('ol', { class: 'hits', 'aria-label': 'Results' }, ...hitViews(hits));
  const spellings = new Intl.ListFormat('en', { type: 'disjunction' }).format(corrections.map((word) => `“${word}”`));
  return {
    status: corrections.length > 0 ? `${count} with ${spellings}` : count,
    content: total > PAGE_SIZE ? [list, pager(state, Math.ceil(total / PAGE_SIZE))] : [list],
  };
}

function noResultsView(state: State, total: number): View {
  const { q } = state;
  const action = (to: State, label: string): HTMLElement =>
    element('a', { class: 'step action', href: addressOf(to) }, label);
  if (total > 0 && state.page > 1) {
    return notice('The results end before this page', [], action({ ...state, page: 1 }, 'Go to the first page'));
  }
  const heading = `No page matches “${q.trim()}”`;
  const view = FILTERS.some((name) => state[name])
    ? notice(heading, ['The filters may hide it.'], action({ q, page: 1 }, 'Search without filters'))
    : notice(heading, [
        'Try fewer or other words. If a page is missing, the ',
        element('a', { href: '/map' }, 'crawl map'),
        ' tells why.',
      ]);
  return { ...view, status: 'No results' };
}

function pager(state: State, pages: number): HTMLElement {
  const step = (page: number, rel: string, label: string): HTMLElement =>
    page >= 1 && page <= pages
      ? element('a', { class: 'step action', rel, href: addressOf({ ...state, page }) }, label)
      : element('span', {});
  return element(
    'nav',
    { class: 'pager', 'aria-label': 'Pages of results' },
    step(state.page - 1, 'prev', 'Previous'),
    element('span', {}, `Page ${state.page} of ${pages}`),
    step(state.page + 1, 'next', 'Next'),
  );
}

function notice(heading: string, text: Child[], action?: HTMLElement): View {
  const parts = [element('h2', {}, heading), element('p', {}, ...text), action];
  return { status: '', content: [element('section', { class: 'notice' }, ...parts)] };
}
