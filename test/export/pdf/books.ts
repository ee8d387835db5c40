import { readFileSync } from 'node:fs';
import { getDocumentProxy } from 'unpdf';
import type { ExportedPage, PageSet } from '../../../src/model/article.ts';
import { documentAt, SITE } from '../../support/documents.ts';

export interface Draft extends Partial<Pick<ExportedPage, 'title' | 'description' | 'content' | 'lang'>> {
  html?: string;
  /** The paths that its menus link to, ahead of its content. */
  menu?: string[];
}

/** Pages by their paths. In their HTML, `href="/a"` stands for the absolute address. */
export function pageSet(drafts: Record<string, Draft>): PageSet {
  function page(url: string): ExportedPage {
    const path = url.slice(SITE.length);
    const { html = `<p>The text of ${path}</p>`, menu: _, ...fields } = drafts[path] ?? {};
    return { ...documentAt(path, fields), article: { html: html.replaceAll('href="/', `href="${SITE}/`) } };
  }
  function links(url: string): string[] {
    const { menu = [], html = '' } = drafts[url.slice(SITE.length)] ?? {};
    const inContent = [...html.matchAll(/href="(\/[^"]*)"/g)].map(([, path]) => path);
    return [...new Set([...menu, ...inContent])].map((path) => SITE + path);
  }
  return {
    urls: Object.keys(drafts)
      .map((path) => SITE + path)
      .sort(),
    page,
    links,
  };
}

export interface PrintedPage {
  text: string;
  /** The rightmost edge of any text, and the height of the largest letters, in points. */
  right: number;
  largest: number;
  /** An address, or the index of a page. */
  links: (string | number)[];
}

interface TextItem {
  str: string;
  hasEOL: boolean;
  transform: number[];
  width: number;
  height: number;
}

export interface Bookmark {
  title: string;
  page: number;
  children: Bookmark[];
}

export async function readBook(file: string): Promise<{ pages: PrintedPage[]; bookmarks: Bookmark[] }> {
  const pdf = await getDocumentProxy(new Uint8Array(readFileSync(file)));
  type Item = { title: string; dest: unknown; items: Item[] };
  const indexOf = (dest: unknown): Promise<number> => pdf.getPageIndex((dest as [{ num: number; gen: number }])[0]);
  const bookmarkOf = async ({ title, dest, items }: Item): Promise<Bookmark> => ({
    title,
    page: await indexOf(dest),
    children: await Promise.all(items.map(bookmarkOf)),
  });

  const pages: PrintedPage[] = [];
  for (let number = 1; number <= pdf.numPages; number += 1) {
    const page = await pdf.getPage(number);
    const items = (await page.getTextContent()).items as TextItem[];
    const inked = items.filter(({ str }) => str.trim() !== '');
    const links = (await page.getAnnotations()) as { url?: string; dest?: unknown }[];
    pages.push({
      text: items.map(({ str, hasEOL }) => (hasEOL ? `${str}\n` : str)).join(''),
      right: Math.max(...inked.map(({ transform, width }) => Number(transform[4]) + width)),
      largest: Math.max(...items.map(({ height }) => height)),
      links: await Promise.all(links.map(async ({ url, dest }) => url ?? indexOf(dest))),
    });
  }
  return { pages, bookmarks: await Promise.all(((await pdf.getOutline()) as Item[]).map(bookmarkOf)) };
}
