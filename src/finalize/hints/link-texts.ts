import { decodeHTML } from 'entities';
import type { PageTraits } from '../../model/page-digests.ts';
import type { SearchHints } from '../../model/search-hints.ts';
import { withoutAnchor } from '../../model/url-parts.ts';
import { quickHash } from '../../runtime/quick-hash.ts';
import { parseHttpUrl, urlKey } from '../../url/normalize.ts';

/** An article is HTML of our own making, so its links all look alike. */
const LINK = /<a href="([^"]*)"[^>]*>(.{1,300}?)<\/a>/g;
const MAX_TEXT_CHARS = 80;
const MAX_LINKS_READ = 2000;
const INDEX = { minLinks: 100, minShare: 0.5 };
const MAX_TEXTS_KEPT = 300;
/** A text names a page if that gets this share of the links that use it. "Next" and "here" name none. */
const MIN_SHARE = 0.2;

/** The links of an article to other pages of its origin. */
export function linksOf(html: string, ownKey: string, textLength: number): Pick<PageTraits, 'linkTexts' | 'isIndex'> {
  const origin = `${new URL(ownKey).origin}/`;
  const keys = new Map<string, string | undefined>();
  const links = new Map<string, [number, string]>();
  let [count, chars] = [0, 0];
  for (const [, href = '', label = ''] of html.matchAll(LINK)) {
    if (!href.startsWith(origin)) continue;
    const address = withoutAnchor(href);
    if (!keys.has(address)) keys.set(address, keyOf(decodeHTML(address)));
    const [key, text] = [keys.get(address), decodeHTML(label.replace(/<[^>]*>|[\b]/g, '')).trim()];
    if (key === undefined || key === ownKey) continue;
    [count, chars] = [count + 1, chars + text.length];
    if (text.length <= MAX_TEXT_CHARS && /\p{L}/u.test(text)) links.set(`${key} ${text}`, [quickHash(key), text]);
  }
  if (count >= INDEX.minLinks && chars >= INDEX.minShare * textLength) return { isIndex: true, linkTexts: [] };
  return { linkTexts: [...links.values()].slice(0, MAX_LINKS_READ) };
}

function byFrequency([a, timesA]: readonly [string, number], [b, timesB]: readonly [string, number]): number {
  return timesB - timesA || (a < b ? -1 : 1);
}

function keyOf(address: string): string | undefined {
  const url = parseHttpUrl(address);
  return url && urlKey(url);
}

/** By page, what the others call it. `pageAt` gives the page that a link leads to, by the hash of the link's key. */
export function gatherLinkTexts(
  pages: Pick<PageTraits, 'linkTexts'>[],
  pageAt: ReadonlyMap<number, string>,
): Map<string, Pick<SearchHints, 'linkTexts' | 'linkCounts'>> {
  const uses = new Map<string, number>();
  const countsByPage = new Map<string, Map<string, number>>();
  for (const [target, text] of pages.flatMap(({ linkTexts }) => linkTexts)) {
    const key = pageAt.get(target);
    if (key === undefined) continue;
    const counts = countsByPage.get(key) ?? new Map<string, number>();
    countsByPage.set(key, counts.set(text, (counts.get(text) ?? 0) + 1));
    uses.set(text, (uses.get(text) ?? 0) + 1);
  }

  return new Map(
    [...countsByPage].map(([key, counts]) => {
      const names = [...counts]
        .filter(([text, count]) => count >= MIN_SHARE * (uses.get(text) ?? 0))
        .sort(byFrequency)
        .slice(0, MAX_TEXTS_KEPT);
      // Rounded to a power of two, or each new page of a site would change the hints of all that it links to.
      const rounded = names.map(([text, count]) => [text, 2 ** Math.floor(Math.log2(count))] as const);
      rounded.sort(byFrequency);
      const hints = { linkTexts: rounded.map(([text]) => text), linkCounts: rounded.map(([, count]) => count) };
      return [key, names.length > 0 ? hints : {}];
    }),
  );
}
