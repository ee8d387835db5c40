import type { PageSet } from '../../model/article.ts';
import { groupBy } from '../../model/group-by.ts';
import { homeOf } from '../home.ts';
import type { LinkResolver } from '../link-resolver.ts';
import { rankedMenus, readPageLinks } from './menus.ts';
import { type Entry, PageTree } from './page-tree.ts';

/** What generators add to a site to look things up in. A book has that at the back. */
const BACK_MATTER = /\/(genindex[^/]*|py-modindex)(\.html|\/)?$/;
/** A map of the whole site goes there too, once it would fill some ten pages right after the book's own contents. */
const LONG_LIST = 400;

/** Every page once, site by site, as each site's own sidebars and tables of contents list them. */
export function readingOrder(pages: PageSet, resolve: LinkResolver): Entry[] {
  return groupBy(pages.urls, (url) => new URL(url).origin).flatMap((urls) => orderSite(pages, urls, resolve));
}

function orderSite(pages: PageSet, urls: string[], resolve: LinkResolver): Entry[] {
  const home = homeOf(urls);
  const back = urls.filter((url) => url !== home && BACK_MATTER.test(url));
  // Without their endings, the index sorts before its letters.
  back.sort((a, b) => a.replace(/\.html$/, '').localeCompare(b.replace(/\.html$/, ''), 'en'));
  const own = new Set(urls);
  for (const url of back) own.delete(url);

  const resolveOwn: LinkResolver = (href) => {
    const found = resolve(href);
    return found && own.has(found.url) ? found : undefined;
  };
  const links = new Map([...own].map((url) => [url, readPageLinks(pages, url, resolveOwn)]));

  const tree = new PageTree(home);
  for (const menu of rankedMenus([...links.values()], home)) tree.merge(menu);
  // A page in no menu follows in the order in which links lead to it, or else in that of the alphabet.
  const reached = new Set([home]);
  for (const url of reached) for (const link of links.get(url)?.all ?? []) reached.add(link);
  for (const url of [...reached, ...own]) tree.append(url);

  const maps = [...links.values()]
    .filter(({ url, contents, listItems }) => url !== home && listItems > LONG_LIST && contents.length > own.size * 0.8)
    .map(({ url }) => url);
  const body = tree.entries().filter(({ url }) => !maps.includes(url));
  return [
    ...body,
    ...maps.map((url) => ({ url, depth: 0 })),
    ...back.map((url, index) => ({ url, depth: Math.min(index, 1) })),
  ];
}
