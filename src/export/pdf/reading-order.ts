import type { PageSet } from '../../model/article.ts';
import type { LinkResolver } from '../link-resolver.ts';
import { type Menu, readMenus } from './menus.ts';
import { type Entry, PageTree } from './page-tree.ts';

/** What generators add to a site to look things up in. A book has that at the back. */
const BACK_MATTER = /\/(genindex[^/]*|py-modindex)(\.html|\/)?$/;

/** Every page once, site by site, as each site's own sidebars and tables of contents list them. */
export function readingOrder(pages: PageSet, resolve: LinkResolver): Entry[] {
  const byOrigin = new Map<string, string[]>();
  for (const url of pages.urls) {
    const { origin } = new URL(url);
    if (!byOrigin.get(origin)?.push(url)) byOrigin.set(origin, [url]);
  }
  return [...byOrigin.values()].flatMap((urls) => orderSite(pages, urls, resolve));
}

function orderSite(pages: PageSet, urls: string[], resolve: LinkResolver): Entry[] {
  const home = urls.reduce((best, url) => (heightOf(url) < heightOf(best) ? url : best));
  const back = urls.filter((url) => url !== home && BACK_MATTER.test(url));
  const own = new Set(urls);
  for (const url of back) own.delete(url);

  const menus = new Map<string, Menu & { trusted: boolean }>();
  const linked = new Map<string, string[]>();
  for (const url of own) {
    const read = readMenus(pages, url, resolve, home);
    linked.set(url, read.linked);
    for (const { owner, items: listed } of read.menus) {
      const items = listed.filter((item) => own.has(item.url));
      // Pages share their sidebar. What only one has around it may be no more than "next" and "previous".
      const name = owner ?? JSON.stringify(items);
      menus.set(name, { owner, items, trusted: owner !== undefined || menus.has(name) });
    }
  }

  const tree = new PageTree(home);
  // The longest menu knows most. Shorter ones only add what it left out.
  const ranked = [...menus.values()].sort(
    (a, b) => Number(b.trusted) - Number(a.trusted) || b.items.length - a.items.length,
  );
  for (const menu of ranked) tree.merge(menu);
  // A page in no menu follows in the order in which links lead to it, or else in that of the alphabet.
  const reached = new Set([home]);
  for (const url of reached) for (const link of linked.get(url) ?? []) if (own.has(link)) reached.add(link);
  for (const url of [...reached, ...own]) tree.append(url);

  return [...tree.entries(), ...back.map((url, index) => ({ url, depth: Math.min(index, 1) }))];
}

/** Lower for a page that is more likely the home page. */
function heightOf(url: string): number {
  const folder = url.replace(/\/(index\.\w+)?$/, '');
  return folder.split('/').length * 2 + Number(folder === url);
}
