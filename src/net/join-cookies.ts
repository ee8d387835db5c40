/** A `Cookie` header from the user's and the site's. A cookie that the site has set anew replaces the user's. */
export function joinCookies(given: string | undefined, fromSite: string | undefined): string {
  const pairsOf = (header = ''): string[] => header.split(/;\s*/).filter(Boolean);
  const nameOf = (pair: string): string => pair.replace(/=.*/s, '');
  const renewed = new Set(pairsOf(fromSite).map(nameOf));
  return [...pairsOf(given).filter((pair) => !renewed.has(nameOf(pair))), ...pairsOf(fromSite)].join('; ');
}
