import type { PageSet } from '../../model/article.ts';
import type { LinkResolver } from '../link-resolver.ts';
import { attribute, childrenOf, type Element, elementsIn, type Parent, parseHtml, textOf } from './html-tree.ts';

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

export interface PageMenus {
  menus: Menu[];
  /** All pages that it links to, in order. */
  linked: string[];
}

/** A page has up to two menus: the lists of links in its content, and the links around its content. */
export function readMenus(pages: PageSet, url: string, resolve: LinkResolver, home: string): PageMenus {
  const root = parseHtml(pages.page(url).article.html);
  const pagesAt = (links: readonly (string | undefined)[]): Set<string> =>
    new Set(links.flatMap((link) => (link && resolve(link)?.url) || []));
  const inContent = pagesAt(elementsIn(root).map((element) => attribute(element, 'href')));
  const all = pagesAt(pages.links?.(url) ?? []);

  const around = [...all].filter((link) => link === url || !inContent.has(link));
  const sidebar = { items: withoutTopBar(around, home).map((link) => ({ url: link })) };
  const contents = { owner: url, items: tableOfContents(root, url, resolve) };
  return { menus: [contents, sidebar], linked: [...all, ...inContent] };
}

function tableOfContents(root: Parent, owner: string, resolve: LinkResolver): MenuItem[] {
  const items = new Map<string, MenuItem>();
  let returns = 0;

  function walk(parent: Parent, under: string, last: { url?: string }): void {
    for (const element of childrenOf(parent)) {
      const href = element.tagName === 'li' ? leadingLink(element) : undefined;
      const url = href && resolve(href)?.url;
      if (url && url !== under && url !== owner && url !== last.url) {
        if (items.has(url)) returns += 1;
        else items.set(url, { url, under });
        last.url = url;
      }
      walk(element, url || under, last);
    }
  }

  walk(root, owner, {});
  // An alphabetical index comes back to the same pages again and again.
  return returns > items.size / 4 ? [] : [...items.values()];
}

function leadingLink(parent: Element): string | undefined {
  const first = parent.childNodes.find((node) => textOf(node).trim() !== '');
  if (!first || !('tagName' in first) || /^[ou]l$/.test(first.tagName)) return undefined;
  return attribute(first, 'href') ?? leadingLink(first);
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
