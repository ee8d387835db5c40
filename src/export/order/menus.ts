import type { PageSet } from '../../model/article.ts';
import { groupBy } from '../../model/group-by.ts';
import { childrenOf, type Element, elementsIn, isElement, type Parent, parseArticle, textOf } from '../article-tree.ts';
import type { LinkResolver } from '../link-resolver.ts';

/** Pages in the order in which a site lists them. */
export interface Menu {
  /** The page whose table of contents this is. A sidebar is no page's own. */
  owner?: string;
  items: MenuItem[];
}

export interface MenuItem {
  url: string;
  /** The item that it is listed beneath. */
  under?: string;
}

/** The pages that one page links to, each list in order. */
export interface ListedLinks {
  url: string;
  /** The lists of links in its content. */
  contents: MenuItem[];
  /** What only its menus name. */
  around: string[];
  all: string[];
  listItems: number;
}

export function readPageLinks(pages: PageSet, url: string, resolve: LinkResolver): ListedLinks {
  const root = parseArticle(pages.page(url).article.html);
  const pagesAt = (links: readonly (string | undefined)[]): Set<string> =>
    new Set(links.flatMap((link) => (link && resolve(link)?.url) || []));
  const elements = elementsIn(root);
  const inContent = pagesAt(elements.map((element) => element.attribs.href));
  const all = [...pagesAt(pages.links?.(url) ?? [])];
  // A first link to the page itself is "Skip to content", and hides where its sidebar names it.
  const around = all.filter((link, index) => (link === url ? index > 0 : !inContent.has(link)));
  const listItems = elements.filter(isEntry).length;
  return { url, contents: tableOfContents(root, url, resolve), around, all: [...all, ...inContent], listItems };
}

/** The menus of a site, those that know most first. */
export function rankedMenus(site: ListedLinks[], home: string): Menu[] {
  const sharing = groupBy(site, ({ url, around }) => [...new Set([url, ...around])].sort().join(' '));
  const sidebars = sharing.map((copies) => ({
    items: withoutTopBar(agreedOrder(copies.map(({ around }) => around)), home).map((url) => ({ url })),
    // A menu that only one page has may be no more than "next" and "previous".
    doubt: Number(copies.length === 1),
  }));
  const tables = site.map(({ url, contents }) => ({ owner: url, items: contents, doubt: 0 }));
  return [...tables, ...sidebars].sort((a, b) => a.doubt - b.doubt || b.items.length - a.items.length);
}

/** Each copy of a sidebar may lack the page that it is on, so a link goes by its mean position. */
function agreedOrder(copies: string[][]): string[] {
  const positions = new Map<string, { sum: number; count: number }>();
  for (const copy of copies) {
    for (const [index, url] of copy.entries()) {
      const { sum, count } = positions.get(url) ?? { sum: 0, count: 0 };
      positions.set(url, { sum: sum + index, count: count + 1 });
    }
  }
  return [...positions].sort(([, a], [, b]) => a.sum / a.count - b.sum / b.count).map(([url]) => url);
}

function tableOfContents(root: Parent, owner: string, resolve: LinkResolver): MenuItem[] {
  const items = new Map<string, MenuItem>();
  let returns = 0;

  function walk(parent: Parent, under: string, last: { url?: string }): void {
    /** In a definition list, what is beneath an entry stands in the `dd` after it. */
    let term: string | undefined;
    for (const element of childrenOf(parent)) {
      const href = isEntry(element) ? leadingLink(element) : undefined;
      const url = href && resolve(href)?.url;
      if (element.name === 'dt') term = url;
      if (url && url !== under && url !== owner && url !== last.url) {
        if (items.has(url)) returns += 1;
        else items.set(url, { url, under });
        last.url = url;
      }
      walk(element, url || (element.name === 'dd' && term) || under, last);
    }
  }

  walk(root, owner, {});
  // An alphabetical index comes back to the same pages again and again.
  return returns > items.size / 4 ? [] : [...items.values()];
}

function isEntry({ name }: Element): boolean {
  return name === 'li' || name === 'dt';
}

function leadingLink(parent: Element): string | undefined {
  const first = parent.children.find((node) => textOf(node).trim() !== '');
  if (!first || !isElement(first) || /^[ou]l$/.test(first.name)) return undefined;
  return first.attribs.href ?? leadingLink(first);
}

/**
 * A top bar names the first page of some sections ahead of the sidebar, and a page's links hold each address once.
 * That shows as a section that is left after one link and taken up again. Such links go back to the head of their
 * sections, and what else the bar names follows the sidebar.
 */
function withoutTopBar(links: string[], home: string): string[] {
  const sections = links.map((link) => sectionOf(link, home));
  const start = sections.findIndex((section) => section !== '');
  const end = sections.findIndex((section, index) => section !== '' && sections.indexOf(section) < index);
  if (end < 0 || sections[end - 1] === sections[end]) return links;

  const sidebar = links.slice(end);
  for (const link of links.slice(start, end)) {
    const section = sectionOf(link, home);
    const head = section === '' ? -1 : sidebar.findIndex((other) => sectionOf(other, home) === section);
    sidebar.splice(head < 0 ? sidebar.length : head, 0, link);
  }
  return [...links.slice(0, start), ...sidebar];
}

/** The first folder beneath that of the home page. */
function sectionOf(url: string, home: string): string {
  const top = home.slice(0, home.lastIndexOf('/') + 1);
  return url.startsWith(top) ? (/^(?:#!?\/)?([^/?#]+)\//.exec(url.slice(top.length))?.[1] ?? '') : '';
}
