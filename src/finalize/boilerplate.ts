import { primaryLanguage } from '../model/language.ts';
import type { Block, BlockRole, PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import { originOf } from '../model/url-parts.ts';
import { sha256 } from '../runtime/sha256.ts';

const MIN_PAGES = 3;
/** The share of pages that makes a block boilerplate. A menu may belong to one section of the site. */
const SHARE = { text: 0.5, links: 0.1 };
const SAMPLE_PAGES = 1000;
const ALL = '*';

/** The role of each of a page's blocks, in order. Boilerplate is what its site repeats around the content. */
export type BoilerplateFilter = (page: PageRecord, reading: PageContent) => BlockRole[];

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
  const repeatedByGroup = new Map([...groups].map(([group, keys]) => [group, repeatedIn(sampleOf(keys), readingOf)]));

  return (page, { blocks, lang }) => {
    const repeated = [ALL, primaryLanguage(lang)].map((language) => repeatedByGroup.get(groupOf(page))?.get(language));
    const isRepeated = (block: Block | undefined): boolean =>
      block?.outside !== undefined && repeated.some((texts) => texts?.has(block.text));
    // "Parameters" heads a section of every page of a reference, and that does not make it boilerplate.
    const headsContent = (block: Block, next: Block | undefined): boolean =>
      (block.level ?? 0) > 1 && next?.outside !== undefined && next.level === undefined && !isRepeated(next);
    const kept = blocks.map((block, index) => !isRepeated(block) || headsContent(block, blocks[index + 1]));
    const keepsAny = kept.includes(true);
    return blocks.map(({ isSecondary }, index) => {
      if (keepsAny && !kept[index]) return 'boilerplate';
      return isSecondary ? 'secondary' : 'main';
    });
  };
}

/** The texts that `ALL` of the pages repeat. Pages that state no language may be of several, each with its own. */
function repeatedIn(keys: string[], readingOf: (key: string) => PageContent): Map<string, Set<string>> {
  const tallies = new Map<string, Tally>();
  for (const key of keys) {
    const { blocks, lang } = readingOf(key);
    const outside = new Map(blocks.flatMap(({ text, outside }) => (outside ? [[text, outside]] : [])));
    for (const language of lang === '' ? [ALL] : [ALL, primaryLanguage(lang)]) {
      const tally = tallies.get(language) ?? new Tally();
      tallies.set(language, tally);
      tally.add(outside);
    }
  }
  return new Map([...tallies].map(([language, tally]) => [language, tally.repeated()]));
}

/** Counts the pages that have each text. */
class Tally {
  #pages = 0;
  readonly #counts = new Map<string, number>();
  /** Only texts that recur are held whole. */
  readonly #recurring = new Map<string, { count: number; share: number }>();

  add(outside: Map<string, keyof typeof SHARE>): void {
    this.#pages += 1;
    for (const [text, kind] of outside) {
      const name = text.length > 64 ? sha256(text) : text;
      const count = (this.#counts.get(name) ?? 0) + 1;
      this.#counts.set(name, count);
      if (count < MIN_PAGES) continue;
      this.#recurring.set(text, { count, share: Math.min(SHARE[kind], this.#recurring.get(text)?.share ?? 1) });
    }
  }

  repeated(): Set<string> {
    const texts = [...this.#recurring].filter(([, { count, share }]) => count > share * this.#pages);
    return new Set(texts.map(([text]) => text));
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
