import type { IndexOverview, SearchResult } from '../../model/search.ts';
import { fetchJson } from '../fetch-json.ts';
import '../theme.css';
import './search.css';
import { messageOf } from '../../model/errors.ts';
import { byId } from '../dom.ts';
import { offerSignOut } from '../sign-out.ts';
import { chosenFilters, showFilters } from './filters.ts';
import { handleKeys } from './keyboard.ts';
import { addressOf, PAGE_SIZE, parametersOf, type State, stateOf } from './state.ts';
import { emptyIndexView, failureView, resultsView, type View, welcomeView } from './views.ts';

/** The debounce: shorter than the gap between a fast typist's keys, but longer than that of a key held down. */
const TYPING_PAUSE_MS = 40;
const OVERVIEW_POLL_MS = 2000;

const form = byId('form');
const input = byId<HTMLInputElement>('query');
const status = byId('status');
const area = byId('view');
const source = byId('source');

let overview: IndexOverview | undefined;
let latest = new AbortController();
let timer: number | undefined;

/** Shows what the address asks for. What was shown stays until the answer is there, and a later call overtakes it. */
async function refresh(): Promise<boolean> {
  cancel();
  const { signal } = (latest = new AbortController());
  const state = stateOf(location.search);
  document.title = `${state.q.trim() || 'Search'} · render-crawl`;
  showFilters(state, overview?.filters);
  area.ariaBusy = 'true';

  const view = await viewOf(state, signal).catch((error) => failureView(messageOf(error), () => void retry()));
  if (signal.aborted) return false;
  area.ariaBusy = 'false';
  status.textContent = view.status;
  area.replaceChildren(...view.content);
  return true;
}

async function viewOf(state: State, signal: AbortSignal): Promise<View> {
  const result = state.q.trim() === '' ? undefined : await fetchResults(state, signal);
  // Nothing may match because there is nothing any more.
  if (!overview || overview.isEmpty || result?.total === 0) overview = await fetchOverview(signal);
  showFilters(state, overview.filters);
  source.textContent = `From ${(result ?? overview).source}`;
  if (overview.isEmpty) return emptyIndexView(overview.isCrawling);
  return result ? resultsView(state, result) : welcomeView();
}

/** Crawls add sites and `clear` removes them. Only such a change is shown, so a selection or the focus stays otherwise. */
async function followIndex(): Promise<void> {
  const now = document.hidden ? undefined : await fetchOverview().catch(() => undefined);
  if (now && overview && JSON.stringify(now) !== JSON.stringify(overview)) {
    overview = now;
    await (input.value === stateOf(location.search).q ? refresh() : followForm());
  }
  setTimeout(() => void followIndex(), OVERVIEW_POLL_MS);
}

function cancel(): void {
  clearTimeout(timer);
  latest.abort();
}

function retry(): Promise<boolean> {
  input.focus();
  return refresh();
}

function followForm(): Promise<boolean> {
  history.replaceState(null, '', addressOf({ q: input.value, ...chosenFilters(), page: 1 }));
  return refresh();
}

function followAddress(): Promise<boolean> {
  input.value = stateOf(location.search).q;
  return refresh();
}

function clear(): void {
  input.value = '';
  input.focus();
  void followForm();
}

function firstHit(): HTMLElement | null {
  return area.querySelector('.hit .target');
}

async function openFirstHit(): Promise<void> {
  const isCurrent = area.ariaBusy === 'false' && input.value === stateOf(location.search).q;
  // A phone's search key is pressed to put the keyboard away and see the results.
  if (matchMedia('(hover: none)').matches) input.blur();
  else if (isCurrent || (await followForm())) firstHit()?.click();
}

async function step(address: string): Promise<void> {
  history.pushState(null, '', address);
  if (!(await followAddress())) return;
  scrollTo(0, 0);
  (firstHit() ?? input).focus({ preventScroll: true });
}

form.addEventListener('input', () => {
  cancel();
  timer = setTimeout(() => void followForm(), TYPING_PAUSE_MS);
});
form.addEventListener('submit', (event) => {
  event.preventDefault();
  void openFirstHit();
});
area.addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest<HTMLAnchorElement>('a.step');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  void step(link.href);
});
byId('clear').addEventListener('click', clear);
addEventListener('popstate', () => void followAddress());
handleKeys(input, clear);
void offerSignOut();
setTimeout(() => void followIndex(), OVERVIEW_POLL_MS);

// The box takes keys before this script has loaded.
void (input.value === '' ? followAddress() : followForm());

function fetchResults(state: State, signal: AbortSignal): Promise<SearchResult> {
  return fetchJson(`/api/search?${parametersOf(state)}&limit=${PAGE_SIZE}`, { signal });
}

function fetchOverview(signal?: AbortSignal): Promise<IndexOverview> {
  return fetchJson('/api/search/index', { signal });
}
