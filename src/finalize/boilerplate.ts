import { primaryLanguage } from '../model/language.ts';
import type { Block, BlockRole, PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import { originOf } from '../model/url-parts.ts';
import { sha256 } from '../runtime/sha256.ts';

/** A line is repeated if this many pages have it in the same place. */
const MIN_PAGES = 3;
/** It is fixed if this share of the pages that have the place have it there. Otherwise it is one of the place's values. */
const FIXED_SHARE = 0.9;
const MIN_MENU_LINKS = 3;
const SAMPLE_PAGES = 1000;
/** How many blocks at each end of a page are compared, besides the secondary ones. Fewer in `main`, which has no menus. */
const EDGE_BLOCKS = { outside: 300, inMain: 20 };
/** A long text is told by its length and by this much of each end. */
const NAME_CHARS = 60;
const ALL = '*';

/** The role of each of a page's blocks, in order. Boilerplate is what its site has in one place around the text. */
export type BoilerplateFilter = (page: PageRecord, reading: PageContent) => BlockRole[];

/** What the site's other pages have in a block's place: nearly always its text, often its text, its form, or neither. */
type Recurrence = 'fixed' | 'repeated' | 'alike' | 'own';

export function createBoilerplateFilter(
  pages: PageRecord[],
  readingOf: (key: string) => PageContent,
): BoilerplateFilter {
  const groups = new Map<string, string[]>();
  for (const page of pages) {
    const keys = groups.get(groupOf(page)) ?? [];
    keys.push(page.key);
    groups.set(groupOf(page), keys);
  }
  const talliesByGroup = new Map([...groups].map(([group, keys]) => [group, tally(sampleOf(keys), readingOf)]));

  return (page, { blocks, lang }) => {
    const tallies = [ALL, primaryLanguage(lang)].flatMap(
      (language) => talliesByGroup.get(groupOf(page))?.get(language) ?? [],
    );
    return rolesOf(
      blocks,
      blocks.map((block, index) => (mayBeAround(block, index, blocks) ? recurrenceOf(block, tallies) : 'own')),
    );
  };
}

/** The text runs from the first to the last line that is the page's alone. Whatever stands in between belongs to it. */
function rolesOf(blocks: Block[], recurrences: Recurrence[]): BlockRole[] {
  markMenus(blocks, recurrences);
  const isOwn = blocks.map(({ isSecondary }, index) => !isSecondary && recurrences[index] === 'own');
  const ownPlaces = new Set(blocks.flatMap(({ place }, index) => (isOwn[index] ? [place] : [])));
  const hasMain = blocks.some(({ outside }) => !outside);
  const [first, last] = [isOwn.indexOf(true), isOwn.lastIndexOf(true)];

  return blocks.map(({ isSecondary, outside, level = 0, place, form }, index) => {
    const recurrence = recurrences[index];
    const role = isSecondary ? 'secondary' : 'main';
    if (first < 0 || recurrence === 'own') return role;
    const looksLikeText = ownPlaces.has(place);
    const isBesideMain = hasMain && outside !== undefined;
    // "Parameters" may open every page of a reference.
    const isInText = (first < index && index < last) || (level > 1 && index + 1 === first);
    if (recurrence === 'fixed' && !looksLikeText && (isBesideMain || (isSecondary && !isInText))) return 'boilerplate';
    if (isInText) return role;
    if (recurrence === 'fixed' && outside) return looksLikeText ? 'secondary' : 'boilerplate';
    return form === 'date' || (!looksLikeText && (form === 'links' || outside === 'links' || isBesideMain))
      ? 'secondary'
      : role;
  });
}

/** A run of links is a menu if other pages have several of them. That holds for the branch that only this page unfolds, too. */
function markMenus(blocks: Block[], recurrences: Recurrence[]): void {
  let [start, repeated] = [0, 0];
  for (let index = 0; index <= blocks.length; index++) {
    if (blocks[index]?.outside === 'links' && blocks[index]?.level === undefined) {
      repeated += Number(recurrences[index] === 'fixed' || recurrences[index] === 'repeated');
      continue;
    }
    for (let at = start; at < index && repeated >= MIN_MENU_LINKS; at++)
      if (recurrences[at] === 'own') recurrences[at] = 'alike';
    [start, repeated] = [index + 1, 0];
  }
}

function recurrenceOf(block: Block, tallies: Tally[]): Recurrence {
  const [place, text, form] = namesOf(block);
  const repeating = tallies.filter((tally) => tally.pagesWith(text) >= MIN_PAGES);
  if (repeating.some((tally) => tally.pagesWith(text) >= FIXED_SHARE * tally.pagesWith(place))) return 'fixed';
  if (repeating.length > 0) return 'repeated';
  return form !== undefined && tallies.some((tally) => tally.pagesWith(form) >= MIN_PAGES) ? 'alike' : 'own';
}

/** Names a block's place, its text in that place, and its form in that place. A date is told by the word before it. */
function namesOf({ place = '', text, form }: Block): [place: string, text: string, form?: string] {
  const name = `${place} ${text.length} ${text.slice(0, NAME_CHARS)} ${text.slice(NAME_CHARS).slice(-NAME_CHARS)}`;
  if (!form) return [place, name];
  return [place, name, `${place}:${form === 'date' ? `${form} ${/^\p{L}*/u.exec(text)?.[0]}` : form}`];
}

/** For `ALL` of the pages, and for each language. Pages that state no language may be of several. */
function tally(keys: string[], readingOf: (key: string) => PageContent): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const key of keys) {
    const { blocks, lang } = readingOf(key);
    const names = new Set(blocks.filter(mayBeAround).flatMap(namesOf));
    for (const language of lang === '' ? [ALL] : [ALL, primaryLanguage(lang)]) {
      const tally = tallies.get(language) ?? new Tally();
      tallies.set(language, tally);
      for (const name of names) if (name !== undefined) tally.add(name);
    }
  }
  return tallies;
}

function mayBeAround({ isSecondary, outside }: Block, index: number, { length }: Block[]): boolean {
  return (
    isSecondary === true ||
    outside === 'links' ||
    Math.min(index, length - 1 - index) < EDGE_BLOCKS[outside ? 'outside' : 'inMain']
  );
}

/** Counts the pages that have each name. */
class Tally {
  readonly #counts = new Map<string, number>();

  add(name: string): void {
    this.#counts.set(name, this.pagesWith(name) + 1);
  }

  pagesWith(name: string): number {
    return this.#counts.get(name) ?? 0;
  }
}

/** The sample does not depend on the order of visits, and changes little when the site grows. */
function sampleOf(keys: string[]): string[] {
  if (keys.length <= SAMPLE_PAGES) return keys;
  const shuffled = keys.map((key) => sha256(key).slice(0, 8) + key).sort();
  return shuffled.slice(0, SAMPLE_PAGES).map((entry) => entry.slice(8));
}

/** Each language has boilerplate of its own. */
function groupOf({ key, text }: PageRecord): string {
  return `${originOf(key)} ${text?.edition.split(',')[0]}`;
}
