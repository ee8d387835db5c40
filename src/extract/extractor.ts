import type { ReadingOptions } from '../model/job.ts';
import type { Link, PageContent } from '../model/page-content.ts';
import { Mark, type Snapshot, type SnapshotElement, type SnapshotNode } from '../model/snapshot.ts';
import { type Choice, readBlocks } from './blocks.ts';
import { isPermalink } from './boilerplate.ts';
import { hasErrorOverlay } from './error-overlay.ts';
import { readLinks } from './links.ts';
import { readMetadata } from './metadata.ts';
import { tidy } from './tree.ts';

export interface Extraction {
  reading: PageContent;
  links: Link[];
}

export type ExtractorOptions = Pick<ReadingOptions, 'content' | 'remove' | 'select' | 'scrape'>;

/** Pure. It does not know whether a browser or a parser made the snapshot. */
export type Extractor = (snapshot: Snapshot) => Extraction;

/** Asynchronous only because the selector engine is loaded for the jobs that have a selector. */
export async function createExtractor(options: ExtractorOptions): Promise<Extractor> {
  const { content, remove, select: wanted = [], scrape } = options;
  const hasSelectors = content !== undefined || remove.length > 0 || wanted.length > 0;
  const select = hasSelectors ? (await import('./selector.ts')).select : undefined;
  const scraper = scrape && (await (await import('./scrape/scraper.ts')).createScraper(scrape));

  return (snapshot) => {
    const { root } = snapshot;
    const chosen = content === undefined ? undefined : select?.(root, content);
    const choice: Choice = {
      // A page that lacks the element, as a landing page may, is read the usual way.
      content: chosen?.size ? chosen : undefined,
      removed: remove.length > 0 ? select?.(root, remove.join(', ')) : undefined,
    };
    const reading: PageContent = {
      ...readMetadata(root),
      ...readBlocks(snapshot, choice),
      hasErrorOverlay: hasErrorOverlay(root),
    };
    if (select && wanted.length > 0) {
      const matches = wanted.map((selector) => [selector, [...select(root, selector)].map(selectedText)] as const);
      reading.article.selected = Object.fromEntries(matches.filter(([, texts]) => texts.length > 0));
    }
    if (scraper) reading.scraped = scraper(snapshot);
    return { reading, links: scrape?.startUrls.length === 0 ? [] : readLinks(snapshot) };
  };
}

/** The text of an element that a selector matched, as one line. For a `meta` tag that is its content. */
function selectedText(element: SnapshotElement): string {
  return tidy(element.tag === 'meta' ? (element.attrs.content ?? '') : element.children.map(wordsOf).join(''));
}

function wordsOf(node: SnapshotNode): string {
  if (typeof node === 'string') return node;
  if (node.tag === 'a' && isPermalink(node)) return '';
  const text = node.children.map(wordsOf).join('');
  return node.marks & Mark.box || node.tag === 'br' ? ` ${text} ` : text;
}
