import type { ReadingOptions } from '../model/job.ts';
import type { Link, Reading } from '../model/reading.ts';
import type { Snapshot } from '../model/snapshot.ts';
import { type Choice, readBlocks } from './blocks.ts';
import { hasErrorOverlay } from './error-overlay.ts';
import { readLinks } from './links.ts';
import { readMetadata } from './metadata.ts';

export interface Extraction {
  reading: Reading;
  links: Link[];
}

export type ExtractorOptions = Pick<ReadingOptions, 'content' | 'remove' | 'scrape'>;

/** Pure. It does not know whether a browser or a parser made the snapshot. */
export type Extractor = (snapshot: Snapshot) => Extraction;

/** Asynchronous only because the selector engine is loaded for the jobs that have a selector. */
export async function createExtractor({ content, remove, scrape }: ExtractorOptions): Promise<Extractor> {
  const select = content !== undefined || remove.length > 0 ? (await import('./selector.ts')).select : undefined;
  const scraper = scrape && (await (await import('./scrape/scraper.ts')).createScraper(scrape));

  return (snapshot) => {
    const { root } = snapshot;
    const chosen = content === undefined ? undefined : select?.(root, content);
    const choice: Choice = {
      // A page that lacks the element, as a landing page may, is read the usual way.
      content: chosen?.size ? chosen : undefined,
      removed: remove.length > 0 ? select?.(root, remove.join(', ')) : undefined,
    };
    const reading: Reading = {
      ...readMetadata(root),
      ...readBlocks(snapshot, choice),
      hasErrorOverlay: hasErrorOverlay(root),
    };
    if (scraper) reading.scraped = scraper(snapshot);
    return { reading, links: scrape?.startUrls.length === 0 ? [] : readLinks(snapshot) };
  };
}
