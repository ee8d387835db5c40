import type ForceGraph from 'force-graph';
import type { AddressAnswer, MapUpdate, PageLinks } from '../../model/crawl-map.ts';
import { fetchJson } from '../fetch-json.ts';
import '../theme.css';
import './map.css';
import { messageOf } from '../../model/errors.ts';
import { byId, onPress, render } from '../dom.ts';
import { offerSignOut } from '../sign-out.ts';
import { type Choices, readChoices, writeChoices } from './address.ts';
import { Crawl } from './crawl.ts';
import { Details } from './details.ts';
import { matchingPages, renderFilters } from './filters.ts';
import { GraphView } from './graph.ts';
import { RunPanel } from './run-panel.ts';
import { PageTable } from './table.ts';
import { renderTitleBar } from './title-bar.ts';

const POLL_MS = 1000;
/** The map shares its machine with the crawl, so after an update that took long it rests this many times as long. */
const REST = 3;
const MAX_REST_MS = 5000;

const choices = readChoices();
const crawl = new Crawl();
const table = new PageTable(crawl);
const details = new Details(crawl);
const runPanel = new RunPanel(crawl);
const graph = new GraphView(await loadForceGraph(), crawl, (page) => {
  choose({ page: page?.url });
  // On a narrow screen the details would cover the graph.
  if (page && getComputedStyle(byId('details')).position === 'fixed') byId('stage').scrollIntoView();
});

/** The links that were fetched last, and the state of the crawl that they were asked for in. */
let fetched: (PageLinks & { edition: string; revision: number; id: number }) | undefined;
/** What the server has said of the text in the box, taken as an address. */
let lookedUp: AddressAnswer & { asked?: string } = {};
let opener: Element | null = null;
let wake = (): void => {};

function show(): void {
  renderTitleBar(crawl);
  byId('empty').hidden = crawl.source !== undefined;
  byId('crawl').hidden = crawl.source === undefined;

  const selected = crawl.pageAt(choices.page);
  const links = fetched?.edition === crawl.edition && fetched.id === selected?.id ? fetched : undefined;
  const asked = `${crawl.edition} ${crawl.revision} ${choices.find ?? ''}`;
  if (lookedUp.asked !== asked) void lookUp(asked);
  const matching = matchingPages(crawl, choices, lookedUp.url);
  render(byId('verdict'), matching.length === 0 && lookedUp.reason);
  renderFilters(crawl, choices);
  graph.show(matching, selected, links);
  table.show(matching, selected);
  details.show(selected, links);
  runPanel.show();
  if (selected && links?.revision !== crawl.revision) void loadLinks(selected.id);
}

async function loadLinks(id: number): Promise<void> {
  const { edition, revision } = crawl;
  // If this fails, so does the next poll, or it brings a new edition.
  const links = await fetchLinks(crawl, id).catch(() => undefined);
  if (!links || crawl.pageAt(choices.page)?.id !== id) return;
  fetched = { ...links, edition, revision, id };
  show();
}

/** Only the server knows all the spellings of an address, and the rules that kept one out. */
async function lookUp(asked: string): Promise<void> {
  const text = choices.find?.trim() ?? '';
  const isAddress = /^\S*[/.]\S*$/.test(text) && crawl.source !== undefined;
  lookedUp = { ...(isAddress && lookedUp), asked };
  const answer = isAddress && (await fetchAddress(crawl, text).catch(() => ({})));
  if (!answer || lookedUp.asked !== asked) return;
  lookedUp = { ...answer, asked };
  show();
}

function showSource(source: string): void {
  writeChoices(Object.assign(choices, { source, page: undefined }));
  table.rewind();
  wake();
}

function choose(change: Choices): void {
  writeChoices(Object.assign(choices, change));
  show();
}

function filterBy(change: Choices): void {
  table.rewind();
  choose({ ...change, page: undefined });
}

/** Takes the focus to the details, and back when they close. */
function select(url: string): void {
  if (!byId('details').contains(document.activeElement)) opener = document.activeElement;
  choose({ page: url });
  const page = crawl.pageAt(url);
  if (page) graph.reveal(page);
  const next = page ? byId('details') : opener;
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

async function poll(): Promise<void> {
  const problem = byId('problem');
  const { source } = choices;
  try {
    const update = await fetchUpdate(crawl, source);
    const hadProblem = !problem.hidden;
    problem.hidden = true;
    if (source === choices.source && (crawl.apply(update) || hadProblem || !crawl.source)) show();
  } catch (error) {
    problem.hidden = false;
    render(problem, messageOf(error));
    render(byId('state'), 'Not up to date');
    byId('state').className = '';
  }
}

const find = byId<HTMLInputElement>('find');
const sources = byId<HTMLSelectElement>('sources');
find.value = choices.find ?? '';
find.addEventListener('input', () => filterBy({ find: find.value }));
onPress(byId('filters'), 'show', (name) => filterBy({ show: name === choices.show ? undefined : name }));
onPress(byId('crawl'), 'page', select);
sources.addEventListener('change', () => showSource(sources.value));
onPress(byId('last-run'), 'source', showSource);
addEventListener('popstate', () => {
  Object.assign(choices, readChoices());
  find.value = choices.find ?? '';
  show();
  wake();
});
void offerSignOut();
document.addEventListener('keydown', ({ key }) => key === 'Escape' && choices.page && select(''));
document.addEventListener('visibilitychange', () => wake());

for (;;) {
  const startedAt = performance.now();
  if (!document.hidden) await poll();
  const restMs = Math.min(REST * (performance.now() - startedAt), MAX_REST_MS);
  await new Promise<void>((resolve) => {
    wake = resolve;
    setTimeout(resolve, Math.max(POLL_MS, restMs));
  });
}

/**
 * As it loads, the library appends style elements for its tooltips and cursors. The page's content security policy
 * would refuse them with an error each, and the map uses neither, so they are dropped.
 */
async function loadForceGraph(): Promise<typeof ForceGraph> {
  document.head.appendChild = (node) => node;
  try {
    return (await import('force-graph')).default;
  } finally {
    Reflect.deleteProperty(document.head, 'appendChild');
  }
}

function fetchUpdate({ edition, revision }: Crawl, source: string | undefined): Promise<MapUpdate> {
  const query = new URLSearchParams({ source: source ?? '', edition, since: String(revision) });
  return fetchJson(`/api/map/pages?${query}`);
}

function fetchLinks({ edition }: Crawl, id: number): Promise<PageLinks> {
  const query = new URLSearchParams({ edition, id: String(id) });
  return fetchJson(`/api/map/links?${query}`);
}

function fetchAddress({ edition }: Crawl, text: string): Promise<AddressAnswer> {
  return fetchJson(`/api/map/address?${new URLSearchParams({ edition, text })}`);
}
