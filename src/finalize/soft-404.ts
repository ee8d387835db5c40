import type { PageRecord } from '../model/page-record.ts';
import { percentDecoded } from '../model/url-parts.ts';
import { isHashRoute } from '../url/normalize.ts';
import { lacksOwnData } from './text-facts.ts';

/** The last segment of every 404 probe. */
export const PROBE_SEGMENT = 'render-crawl-no-such-page';

/** How a site rendered a 404 probe: a URL that cannot exist. */
export interface Probe {
  /** The probe's URL is this plus `PROBE_SEGMENT`. */
  folder: string;
  /** Its title and text. */
  text: string;
  /** The key of the page that it redirected to. */
  redirectsTo?: string;
}

const MAX_FOLDERS = 30;
const MAX_TITLE_CHARS = 200;

/** Where to send a 404 probe: in each scope, among its hash routes, and beside pages that look like errors. */
export function foldersToProbe(pages: PageRecord[], scopes: string[]): string[] {
  const roots = new Set(scopes.filter((scope) => pages.some(({ key }) => key.startsWith(scope))));
  const suspects = new Set<string>();
  for (const { key, text } of pages) {
    const root = hashRootOf(key);
    if (root) roots.add(root);
    if (text?.seemsMissing) suspects.add(folderOf(key));
  }
  const inScope = [...suspects].filter((folder) => scopes.some((scope) => folder.startsWith(scope)));
  return [...new Set([...roots, ...inScope.sort()])].slice(0, scopes.length + MAX_FOLDERS);
}

/** Whether the page has the probe's text, once the path is masked. `textOf` is called only if it might. */
export function readsAsProbe(page: PageRecord, probe: Probe, scopes: string[], textOf: () => string): boolean {
  const { key, text: facts } = page;
  // A probe of a hash route does not apply to the URL without a route, which may show the same fallback view.
  if (!facts || !key.startsWith(probe.folder)) return false;
  // Below the root, a route may render any name that it is given, and the pages that exist are no errors for that.
  if (!isAtRoot(probe, scopes) && !facts.seemsMissing) return false;
  // An app may take a page's title from its menu, before it learns that the page's data is gone.
  const ignoresTitle = lacksOwnData(facts.faults ?? []);
  const compared = (text: string): string => (ignoresTitle ? text.slice(text.indexOf('\n')) : text);
  const mentions = probe.text.split(PROBE_SEGMENT).length - 1;
  const slack = (ignoresTitle ? MAX_TITLE_CHARS : 20) + mentions * (key.length + PROBE_SEGMENT.length);
  if (Math.abs(facts.length - probe.text.length) > slack) return false;

  const name = key.replace(/\/?(\?[^#]*)?$/, '').replace(/.*[/!]/s, '');
  const spellings = [name, percentDecoded(name)].map((spelling) => spelling.replaceAll(' ', '%20'));
  const words = compared(textOf())
    .replaceAll(percentDecoded(name), (decoded) => decoded.replaceAll(' ', '%20'))
    .split(/\s+/);
  const probeWords = compared(probe.text).split(/\s+/);
  const matches = (probeWord: string, word: string): boolean =>
    probeWord.includes(PROBE_SEGMENT)
      ? spellings.some((spelling) => word.includes(spelling))
      : withoutStamps(probeWord) === withoutStamps(word);
  return (
    words.length === probeWords.length && probeWords.every((probeWord, index) => matches(probeWord, words[index] ?? ''))
  );
}

/** The titles of the probes that every run sends, which tell whether the site's error page is still the same. */
export function notFoundTitles(probes: Probe[], scopes: string[]): string {
  const titles = probes.filter((probe) => isAtRoot(probe, scopes)).map(({ text }) => text.split('\n', 1)[0] ?? '');
  return JSON.stringify([...new Set(titles.map((title) => title.replace(/\S*\d\S*/g, '0')))].sort());
}

function isAtRoot({ folder }: Probe, scopes: string[]): boolean {
  return scopes.includes(folder) || hashRootOf(folder) === folder;
}

/** Error pages carry times and request ids. Short numbers stay: "Chapter 2" is not "Chapter 1". */
function withoutStamps(word: string): string {
  return /\d\d:\d\d|(?=.*\d)[\da-f-]{8,}/i.test(word) ? '' : word;
}

function hashRootOf(key: string): string | undefined {
  const at = key.indexOf('#');
  return at >= 0 && isHashRoute(key.slice(at)) ? /^[^#]*#!?\/?/.exec(key)?.[0] : undefined;
}

function folderOf(key: string): string {
  return key.replace(/\/?(\?[^#]*)?$/, '').replace(/[^/!]*$/, '');
}
