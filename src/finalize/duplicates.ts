import type { PageRecord } from '../model/page-record.ts';
import { documentUrl } from '../url/normalize.ts';

/** For each page that has another's title and text, within one site and edition: the key of the one that stays. */
export function findDuplicates(pages: PageRecord[], siteOf: (url: string) => string): Map<string, string> {
  const groups = new Map<string, PageRecord[]>();
  for (const page of pages) {
    const name = `${siteOf(page.key)} ${page.text?.edition} ${page.text?.hash}`;
    const group = groups.get(name);
    if (group) group.push(page);
    else groups.set(name, [page]);
  }
  return new Map([...groups.values()].flatMap((group) => (group.length > 1 ? losersOf(group) : [])));
}

/** Each page but the winner, with the winner's key: a declared canonical, else the shortest URL, then the alphabet. */
export function losersOf(group: PageRecord[]): [string, string][] {
  const canonicals = new Set(group.map((page) => page.text?.canonical));
  const [winner, ...losers] = group
    .map(({ key, url }) => ({ key, url: documentUrl(url), rank: canonicals.has(key) ? 0 : 1 }))
    .sort((a, b) => a.rank - b.rank || a.url.length - b.url.length || (a.url < b.url ? -1 : 1));
  return winner ? losers.map(({ key }) => [key, winner.key]) : [];
}
