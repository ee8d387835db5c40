import { groupBy } from '../model/group-by.ts';
import { primaryLanguage } from '../model/language.ts';
import type { HitEdition } from '../model/search.ts';
import type { SearchHints } from '../model/search-hints.ts';

export interface Candidate {
  lang: string;
  hints: Pick<SearchHints, 'edition' | 'repeatsOthers' | 'boost'>;
}

/**
 * One candidate for each page, at the place of its first edition. Of the editions that match, the most current stands
 * for the others, in the visitor's language if it has that.
 */
export function foldEditions<Found extends Candidate>(candidates: Found[], preferLang = ''): Found[] {
  const fitOf = ({ lang, hints }: Found): number => {
    if (preferLang === '' || primaryLanguage(lang) !== primaryLanguage(preferLang))
      return hints.edition?.isDefault ? 1 : 0;
    return lang.toLowerCase() === preferLang.toLowerCase() ? 3 : 2;
  };
  const ageOf = ({ hints }: Found): number => hints.edition?.age ?? 0;
  let singles = 0;
  const groups = groupBy(candidates, ({ hints }) => hints.edition?.group ?? `#${singles++}`);
  return groups.flatMap((editions) => editions.sort((a, b) => ageOf(a) - ageOf(b) || fitOf(b) - fitOf(a)).slice(0, 1));
}

/** As a hit lists them: the current version first. */
export function listEditions(editions: (HitEdition & { age: number })[]): HitEdition[] {
  return editions
    .toSorted((a, b) => a.age - b.age || a.lang.localeCompare(b.lang) || a.url.localeCompare(b.url))
    .map(({ url, lang, version }) => ({ url, lang, version }));
}
