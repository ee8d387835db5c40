const SEPARATOR = /\s+[|·•—–-]\s+/g;

export interface Titles {
  /** The site's name, if its titles end in one. */
  site?: string;
  /** A page's title without it. */
  shorten(title: string): string;
}

/** Most sites end each title with their name, which belongs on the cover and not in every line of the contents. */
export function readTitles(titles: string[]): Titles {
  const counts = new Map<string, number>();
  for (const title of titles) {
    for (const { index } of title.matchAll(SEPARATOR)) {
      counts.set(title.slice(index), (counts.get(title.slice(index)) ?? 0) + 1);
    }
  }
  const [ending] = [...counts]
    .filter(([, count]) => count > 1 && count > titles.length / 2)
    .map(([text]) => text)
    .sort((a, b) => b.length - a.length);
  return {
    site: ending?.replace(/^\s+\S\s+/, ''),
    shorten: (title) => (ending && title.endsWith(ending) ? title.slice(0, -ending.length) : title),
  };
}
