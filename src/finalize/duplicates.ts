import { groupBy } from '../model/group-by.ts';
import { primaryLanguage } from '../model/language.ts';
import type { PageRecord } from '../model/page-record.ts';
import { documentUrl } from '../url/normalize.ts';
import { languagesInUrl } from '../url/url-language.ts';

/** For each page that has another's title and text, within one site and edition: the key of the one that stays. */
export function findDuplicates(
  pages: PageRecord[],
  siteOf: (url: string) => string,
  languageOf: (key: string) => string,
): Map<string, string> {
  const equal = groupBy(pages, ({ key, text }) => `${siteOf(key)} ${text?.edition} ${text?.hash}`);
  return new Map(equal.flatMap((group) => (group.length > 1 ? losersByLanguage(group, languageOf) : [])));
}

/** Inferred languages keep pages apart as stated ones do. A page for which none is known joins the first. */
function losersByLanguage(equal: PageRecord[], languageOf: (key: string) => string): [string, string][] {
  const languages = new Map(equal.map(({ key }) => [key, languageOf(key)]));
  const known = [...new Set(languages.values())].filter(Boolean).sort();
  const tagOf = ({ key }: PageRecord): string => languages.get(key) || (known[0] ?? '');
  return groupBy(equal, (page) => primaryLanguage(tagOf(page))).flatMap((group) => losersOf(group, tagOf));
}

/**
 * Each page but the winner, with the winner's key: a declared canonical, else an address that does not name another
 * language than the page's, else the shortest URL, then the alphabet.
 */
export function losersOf(group: PageRecord[], tagOf: (page: PageRecord) => string = () => ''): [string, string][] {
  const canonicals = new Set(group.map((page) => page.text?.canonical));
  const fits = group.map((page) => fitOf(page.url, tagOf(page)));
  // Beside a copy under `/en/`, `/it/` and `/id/` are languages too.
  const hasLanguageFolders = fits.some((fit) => fit === 'same' || fit === 'other-region');
  const penalty = { same: 0, silent: 0, 'other-region': 1, other: 2, 'maybe-other': hasLanguageFolders ? 2 : 0 };
  const [winner, ...losers] = group
    .map(({ key, url }, index) => ({
      key,
      url: documentUrl(url),
      rank: canonicals.has(key) ? 0 : 1,
      misfit: penalty[fits[index] ?? 'silent'],
    }))
    .sort((a, b) => a.rank - b.rank || a.misfit - b.misfit || a.url.length - b.url.length || (a.url < b.url ? -1 : 1));
  return winner ? losers.map(({ key }) => [key, winner.key]) : [];
}

/** Which language an address names, compared with the page's. */
function fitOf(url: string, lang: string): 'same' | 'other-region' | 'other' | 'maybe-other' | 'silent' {
  const named = lang === '' ? [] : languagesInUrl(url);
  if (named.length === 0) return 'silent';
  const own = `${lang.toLowerCase().replaceAll('_', '-')}-`;
  const tags = named.map(({ tag }) => `${tag.toLowerCase()}-`);
  if (tags.some((tag) => tag.startsWith(own) || own.startsWith(tag))) return 'same';
  if (tags.some((tag) => primaryLanguage(tag) === primaryLanguage(own))) return 'other-region';
  return named.every(({ isAmbiguous }) => isAmbiguous) ? 'maybe-other' : 'other';
}
