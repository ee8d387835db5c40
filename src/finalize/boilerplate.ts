import { primaryLanguage } from '../model/language.ts';
import type { Block, BlockRole } from '../model/page-content.ts';
import type { BlockHash, BlockHashes } from '../model/page-digests.ts';
import type { PageRecord } from '../model/page-record.ts';
import { originOf } from '../model/url-parts.ts';
import { sha256 } from '../runtime/sha256.ts';
import { mayBeBoilerplate } from './block-hashes.ts';
import { roleOf } from './shares.ts';

/** A line is repeated if this many pages have it in the same place. */
const MIN_PAGES = 3;
/** It is fixed if this share of the pages that have the place have it there. Otherwise it is one of the place's values. */
const FIXED_SHARE = 0.9;
const MIN_MENU_LINKS = 3;
const SAMPLE_PAGES = 1000;
const ALL = '*';

/** What the site's other pages have in a block's place: nearly always its text, often its text, its form, or neither. */
export type Recurrence = 'fixed' | 'repeated' | 'alike' | 'own';

/** Counts the blocks of a site's pages. Gives a function that says how each of a page's hashed blocks recurs. */
export function countRecurrences(
  pages: PageRecord[],
  hashesOf: (key: string) => BlockHashes,
): (page: PageRecord) => Recurrence[] {
  const groups = new Map<string, string[]>();
  for (const page of pages) {
    const keys = groups.get(groupOf(page)) ?? [];
    keys.push(page.key);
    groups.set(groupOf(page), keys);
  }
  const talliesByGroup = new Map<string, Map<string, Tally>>();

  return (page) => {
    const group = groupOf(page);
    const byLanguage = talliesByGroup.get(group) ?? tally(sampleOf(groups.get(group) ?? []), hashesOf);
    talliesByGroup.set(group, byLanguage);
    const { blocks, lang } = hashesOf(page.key);
    const tallies = [ALL, primaryLanguage(lang)].flatMap((language) => byLanguage.get(language) ?? []);
    return blocks.map((block) => recurrenceOf(block, tallies));
  };
}

/**
 * The role of each of a page's blocks, in order. Boilerplate is what its site has in one place around the text. The
 * text runs from the first to the last line that is the page's alone, and whatever stands in between belongs to it.
 */
export function rolesOf(blocks: Block[], ofHashedBlocks: Recurrence[]): BlockRole[] {
  let next = 0;
  const recurrences = blocks.map(
    (block, index) => (mayBeBoilerplate(block, index, blocks) ? ofHashedBlocks[next++] : undefined) ?? 'own',
  );
  markMenus(blocks, recurrences);
  const isOwn = blocks.map(({ isSecondary }, index) => !isSecondary && recurrences[index] === 'own');
  const ownPlaces = new Set(blocks.flatMap(({ place }, index) => (isOwn[index] ? [place] : [])));
  const hasMain = blocks.some(({ outside }) => !outside);
  const [first, last] = [isOwn.indexOf(true), isOwn.lastIndexOf(true)];

  return blocks.map((block, index) => {
    const { isSecondary, outside, level = 0, place, form } = block;
    const recurrence = recurrences[index];
    const role = roleOf(block);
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

function recurrenceOf([place, text, form]: BlockHash, tallies: Tally[]): Recurrence {
  const repeating = tallies.filter((tally) => tally.pagesWith(text) >= MIN_PAGES);
  if (repeating.some((tally) => tally.pagesWith(text) >= FIXED_SHARE * tally.pagesWith(place))) return 'fixed';
  if (repeating.length > 0) return 'repeated';
  return form !== undefined && tallies.some((tally) => tally.pagesWith(form) >= MIN_PAGES) ? 'alike' : 'own';
}

/** For `ALL` of the pages, and for each language. Pages that state no language may be of several. */
function tally(keys: string[], hashesOf: (key: string) => BlockHashes): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const key of keys) {
    const { blocks, lang } = hashesOf(key);
    const hashes = new Set(blocks.flat());
    for (const language of lang === '' ? [ALL] : [ALL, primaryLanguage(lang)]) {
      const tally = tallies.get(language) ?? new Tally();
      tallies.set(language, tally);
      for (const hash of hashes) if (hash !== undefined) tally.add(hash);
    }
  }
  return tallies;
}

/** Counts the pages that have each hash. */
class Tally {
  readonly #counts = new Map<number, number>();

  add(hash: number): void {
    this.#counts.set(hash, this.pagesWith(hash) + 1);
  }

  pagesWith(hash: number): number {
    return this.#counts.get(hash) ?? 0;
  }
}

/** The sample depends neither on the order of visits nor on the host, and changes little when the site grows. */
function sampleOf(keys: string[]): string[] {
  if (keys.length <= SAMPLE_PAGES) return keys;
  const shuffled = keys.map((key) => sha256(key.slice(originOf(key).length)).slice(0, 8) + key).sort();
  return shuffled.slice(0, SAMPLE_PAGES).map((entry) => entry.slice(8));
}

/** The origin and the stated language, which is first in the edition's JSON. Each has boilerplate of its own. */
function groupOf({ key, text }: PageRecord): string {
  return `${originOf(key)} ${text?.edition.split(/[,\]]/)[0]}`;
}
