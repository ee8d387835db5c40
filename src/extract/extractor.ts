import type { ReadingOptions } from '../model/job.ts';
import { languageTag } from '../model/language.ts';
import type { Extraction, PageContent } from '../model/page-content.ts';
import { Mark, type Snapshot, type SnapshotElement, type SnapshotNode } from '../model/snapshot.ts';
import { urlKey } from '../url/normalize.ts';
import { ownLanguage } from '../url/url-language.ts';
import { type Choice, readBlocks } from './blocks.ts';
import { isPermalink } from './boilerplate.ts';
import { hasErrorOverlay } from './error-overlay.ts';
import { createLanguageGuesser } from './language.ts';
import { readLinks, withAlternates } from './links.ts';
import { readLanguageTags, readMetadata } from './metadata.ts';
import { markPlaces } from './own-text/places.ts';
import { markSecondary } from './own-text/secondary.ts';
import { tidy } from './tree.ts';
import { withWholeWords } from './words.ts';

export type ExtractorOptions = Pick<ReadingOptions, 'content' | 'remove' | 'select' | 'scrape' | 'files'>;

/** Pure. It does not know whether a browser or a parser made the snapshot. */
export type Extractor = (snapshot: Snapshot) => Extraction;

/** Asynchronous only because it loads code, such as the selector engine for the jobs that have a selector. */
export async function createExtractor(options: ExtractorOptions): Promise<Extractor> {
  const { content, remove, select: wanted = [], scrape, files = [] } = options;
  const hasSelectors = content !== undefined || remove.length > 0 || wanted.length > 0;
  const select = hasSelectors ? (await import('./selector.ts')).select : undefined;
  const scraper = scrape && (await (await import('./scrape/scraper.ts')).createScraper(scrape));
  const guessLanguage = await createLanguageGuesser();

  return (original) => {
    const snapshot = withWholeWords(original);
    const { root, url } = snapshot;
    const chosen = content === undefined ? undefined : select?.(root, content);
    const choice: Choice = {
      // A page that lacks the element, as a landing page may, is read the usual way.
      content: chosen?.size ? chosen : undefined,
      removed: remove.length > 0 ? select?.(root, remove.join(', ')) : undefined,
    };
    const { outline, ...text } = readBlocks(snapshot, choice);
    const reading: PageContent = { ...readMetadata(root), ...text, hasErrorOverlay: hasErrorOverlay(root) };
    if (!choice.content) {
      markSecondary(outline, reading);
      markPlaces(outline);
    }
    if (select && wanted.length > 0) {
      const matches = wanted.map((selector) => [selector, [...select(root, selector)].map(selectedText)] as const);
      reading.article.selected = Object.fromEntries(matches.filter(([, texts]) => texts.length > 0));
    }
    if (scraper) reading.scraped = scraper(snapshot);

    const { alternates, contentLanguage } = readLanguageTags(root);
    // The default may be a page that only chooses a language, and the same for the whole site.
    const translations = alternates.filter(({ hreflang }) => languageTag(hreflang) !== undefined);
    if (translations.length > 0) reading.firstAlternate = translations.map((each) => urlKey(each.url)).sort()[0];
    // Links are read from the original, since the name of an icon may be all that says what a link does.
    const extraction: Extraction =
      scrape?.startUrls.length === 0
        ? { reading, links: [], isLeaf: true }
        : { reading, links: withAlternates(readLinks(original, files.length > 0), alternates) };
    if (reading.lang === '') {
      const declared = ownLanguage(alternates, url) ?? languageTag(contentLanguage);
      const tag = declared ?? guessLanguage(url, reading.blocks);
      if (tag) extraction.impliedLang = { tag, isGuess: declared === undefined };
    }
    return extraction;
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
