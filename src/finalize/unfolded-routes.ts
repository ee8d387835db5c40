import type { Block, PageContent } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import { withoutFragment } from '../model/url-parts.ts';
import { roleOf, type Share } from './shares.ts';

/** A page with less text is only an app shell's header, which every real route repeats too. */
const MIN_PAGE_CHARS = 150;

export interface UnfoldedRoutes {
  /** For each route that only unfolds a page, the key of that page. */
  pageOf: Map<string, string>;
  /** For each unfolded page, its routes with the blocks that each is the first to unfold. */
  sharesOf: Map<string, Share[]>;
}

/**
 * Finds hash "routes" that only unfold a part of one page, as API explorers have: the title is the page's, all of the
 * page's text is still there, and it has more than a shell has. What they unfold is added to the page.
 */
export function findUnfoldedRoutes(pages: PageRecord[], readingOf: (key: string) => PageContent): UnfoldedRoutes {
  const found: UnfoldedRoutes = { pageOf: new Map(), sharesOf: new Map() };
  const routes = pages.filter(({ key }) => key.includes('#'));
  const bases = new Set(routes.map(({ key }) => withoutFragment(key)));

  for (const { key: base, text: facts } of pages.filter(({ key }) => bases.has(key))) {
    const sameTitle = routes.filter(
      ({ key, text }) => text?.titleHash === facts?.titleHash && withoutFragment(key) === base,
    );
    if (sameTitle.length === 0) continue;
    const page = readingOf(base);
    // Only blocks are added to the page, so what selectors took from a route would be lost.
    if (page.scraped) continue;
    const own = new Set(page.blocks.map(({ text }) => text));
    const ownLength = lengthOf(page.blocks.filter((block) => block.outside !== 'links'));
    const added = new Set<string>();
    const shares: Share[] = [];

    for (const key of sameTitle.map((route) => route.key).sort()) {
      const reading = readingOf(key);
      const { blocks } = reading;
      const shown = new Set(blocks.map(({ text }) => text));
      const extra = blocks.filter(({ text }) => !own.has(text));
      if (extra.some(({ level }) => level === 1) || ![...own].every((text) => shown.has(text))) continue;
      const isInMain = page.blocks.some((block) => !block.outside);
      if (!isInMain && ownLength < Math.min(MIN_PAGE_CHARS, lengthOf(extra))) continue;
      found.pageOf.set(key, base);
      const fresh = new Set(extra.filter(({ text }) => !added.has(text) && added.add(text)));
      const roles = blocks.map((block) => (fresh.has(block) ? roleOf(block) : 'boilerplate'));
      if (fresh.size > 0) shares.push({ reading, roles });
    }
    found.sharesOf.set(base, shares);
  }
  return found;
}

function lengthOf(blocks: Block[]): number {
  return blocks.reduce((length, { text }) => length + text.length, 0);
}
