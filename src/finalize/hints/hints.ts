import { groupBy } from '../../model/group-by.ts';
import type { Boost, SearchHints } from '../../model/search-hints.ts';
import { afterOrigin, percentDecoded } from '../../model/url-parts.ts';
import { quickHash } from '../../runtime/quick-hash.ts';
import type { Naming } from '../../url/naming.ts';
import type { Finalized } from '../finalize.ts';
import { findEditions } from './editions.ts';
import { gatherLinkTexts } from './link-texts.ts';
import type { HintedPage } from './page.ts';
import { findRepeatingPages } from './repeats.ts';

/** By document id, the search hints of each page that the crawl has read. It decodes no page that has a digest. */
export function findHints(final: Finalized, naming: Naming, boosts: Boost[] = []): Map<string, SearchHints> {
  const endOf = (key: string): string => {
    const arrival = final.pages.get(key)?.redirect?.to ?? key;
    return final.duplicateOf.get(arrival) ?? arrival;
  };
  const pageAt = new Map(Array.from(final.pages.keys(), (key) => [quickHash(key), endOf(key)]));
  const pages = [...final.pages.values()].flatMap(({ key, outcome, text }): HintedPage[] => {
    if (outcome?.kind !== 'indexed') return [];
    const { site, textLength, traits } = final.summaryOf(key);
    return [{ ...traits, key, site, textLength, canonical: text?.canonical && endOf(text.canonical) }];
  });

  const hints = new Map<string, SearchHints>();
  for (const site of groupBy(pages, (page) => page.site)) {
    const editions = findEditions(site, (key) => naming.publicKey(key));
    // One edition of each page is compared, and answers for the others.
    const groupOf = (key: string): string => editions.get(key)?.group ?? key;
    const standIns = site.filter(({ key }) => editions.get(key)?.isDefault ?? true);
    const indexes = site.filter(({ isIndex }) => isIndex).map(({ key }) => key);
    const repeating = new Set([...findRepeatingPages(standIns), ...indexes].map(groupOf));
    const linking = site.filter(({ key }) => !repeating.has(groupOf(key)));
    const linkTexts = gatherLinkTexts(linking, pageAt);
    for (const { key } of site) {
      const [edition, boost] = [editions.get(key), boostOf(key, boosts)];
      hints.set(naming.idOf(key), {
        ...(edition && { edition }),
        ...(repeating.has(groupOf(key)) && { repeatsOthers: true }),
        ...linkTexts.get(key),
        ...(boost !== undefined && { boost }),
      });
    }
  }
  return hints;
}

/** The longest path that fits decides. */
function boostOf(key: string, boosts: Boost[]): number | undefined {
  if (boosts.length === 0) return undefined;
  const address = percentDecoded(afterOrigin(key));
  const fitting = boosts
    .map(({ path, factor }) => ({ path: percentDecoded(path), factor }))
    .filter(({ path }) => address.startsWith(path));
  return fitting.sort((a, b) => b.path.length - a.path.length)[0]?.factor;
}
