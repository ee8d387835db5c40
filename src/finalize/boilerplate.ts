import type { Block, PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import { originOf } from '../model/url-parts.ts';
import { sha256 } from '../runtime/sha256.ts';

const MIN_PAGES = 3;
/** The share of pages that makes a block boilerplate. A menu may belong to one section of the site. */
const SHARE = { text: 0.5, links: 0.1 };
const SAMPLE_PAGES = 1000;

/** Drops from a page's blocks those that its site repeats around the content. */
export type BoilerplateFilter = (page: PageRecord, blocks: Block[]) => Block[];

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

  return (page, blocks) => {
    const repeated = repeatedByGroup.get(groupOf(page));
    const isRepeated = (block: Block | undefined): boolean =>
      block?.outside !== undefined && repeated?.has(block.text) === true;
    // "Parameters" heads a section of every page of a reference, and that does not make it boilerplate.
    const headsContent = (block: Block, next: Block | undefined): boolean =>
      (block.level ?? 0) > 1 && next?.outside !== undefined && next.level === undefined && !isRepeated(next);
    const kept = blocks.filter((block, index) => !isRepeated(block) || headsContent(block, blocks[index + 1]));
    return kept.length > 0 ? kept : blocks;
  };
}

function repeatedIn(keys: string[], readingOf: (key: string) => PageContent): Set<string> {
  const counts = new Map<string, number>();
  const repeated = new Set<string>();
  for (const key of keys) {
    const outside = new Map(readingOf(key).blocks.flatMap(({ text, outside }) => (outside ? [[text, outside]] : [])));
    for (const [text, kind] of outside) {
      const name = text.length > 64 ? sha256(text) : text;
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      if (count >= MIN_PAGES && count > SHARE[kind] * keys.length) repeated.add(text);
    }
  }
  return repeated;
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
