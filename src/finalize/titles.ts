import type { Block } from '../model/page-content.ts';
import type { PageRecord } from '../model/page-record.ts';
import type { Probe } from './soft-404.ts';
import { titleHashOf } from './text-facts.ts';

/** So many views under one title show that it is the app's. More are asked for on a site that has other titles too. */
const MIN_VIEWS = { onlyTitle: 2, amongOthers: 3 };

/** The first heading of the highest level. One in the marked content goes before all others. */
export function mainHeadingOf(blocks: Block[]): string | undefined {
  const headings = blocks.filter(({ level }) => level !== undefined);
  const inContent = headings.filter(({ outside }) => !outside);
  return (inContent.length > 0 ? inContent : headings).sort((a, b) => (a.level ?? 0) - (b.level ?? 0))[0]?.text;
}

interface Crawl {
  pages: PageRecord[];
  probes: Probe[];
  siteOf: (url: string) => string;
  headingOf: (key: string) => string | undefined;
}

/**
 * The keys of the pages whose title does not name them, as in an app that never sets `document.title`: most of the
 * site's pages have it, over different main headings.
 */
export function findUntitledPages({ pages, probes, siteOf, headingOf }: Crawl): Set<string> {
  const sites = new Map<string, Map<string, string[]>>();
  for (const { key, text } of pages) {
    if (text?.titleHash === undefined) continue;
    const keysByTitle = sites.get(siteOf(key)) ?? new Map<string, string[]>();
    const keys = keysByTitle.get(text.titleHash) ?? [];
    keys.push(key);
    sites.set(siteOf(key), keysByTitle.set(text.titleHash, keys));
  }

  function showsViews(wanted: number, keys: string[], notFoundViews: string[][]): boolean {
    if (keys.length + Math.min(1, notFoundViews.length) < wanted) return false;
    const headings = new Set<string>();
    for (const key of keys) {
      const heading = headingOf(key);
      if (heading !== undefined && headings.add(heading).size >= wanted) return true;
    }
    // The view for an address that does not exist is one more, unless it only falls back to one of the pages.
    return headings.size + 1 === wanted && notFoundViews.some((lines) => !lines.some((line) => headings.has(line)));
  }

  const untitled = new Set<string>();
  for (const [site, keysByTitle] of sites) {
    const probed = probes.filter(({ folder }) => siteOf(folder) === site).map(({ text }) => text.split('\n'));
    const notFound = probed.map(([title = '', ...lines]) => ({ titleHash: titleHashOf(title), lines }));
    const wanted = keysByTitle.size === 1 ? MIN_VIEWS.onlyTitle : MIN_VIEWS.amongOthers;
    const total = [...keysByTitle.values()].reduce((sum, keys) => sum + keys.length, 0);
    for (const [title, keys] of keysByTitle) {
      if (2 * keys.length <= total) continue;
      const views = notFound.filter(({ titleHash }) => titleHash === title).map(({ lines }) => lines);
      if (showsViews(wanted, keys, views)) for (const key of keys) untitled.add(key);
    }
  }
  return untitled;
}
