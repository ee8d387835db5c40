import type { PageDocument } from '../model/document.ts';

const SEPARATOR = /\s+[|·•—–-]\s+/g;

export interface Titles {
  /** The name that the site's titles end in, or else the title of its first page. */
  site: string;
  /** A title for each page. */
  pages: string[];
}

/** The site's name belongs at the top of a list of its pages, and not in every line. The home page comes first. */
export function readTitles(pages: (Pick<PageDocument, 'url' | 'title'> & { heading?: string })[]): Titles {
  const titles = pages.map(({ title }) => title);
  const endings = titles.flatMap((title) => [...title.matchAll(SEPARATOR)].map(({ index }) => title.slice(index)));
  const [ending] = [...countEach(endings)]
    .filter(([, count]) => count > 1 && count > titles.length / 2)
    .map(([text]) => text)
    .sort((a, b) => b.length - a.length);

  const uses = countEach(titles);
  const own = pages.map(({ url, title, heading }) => {
    // Many apps never change their title.
    if (heading && (title === '' || uses.get(title) !== 1)) return heading;
    return (ending && title.endsWith(ending) ? title.slice(0, -ending.length) : title) || url;
  });
  return { site: ending?.replace(/^\s+\S\s+/, '') ?? titles[0] ?? '', pages: own };
}

function countEach(texts: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}
