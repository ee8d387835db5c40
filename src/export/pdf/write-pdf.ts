import type { PageSet } from '../../model/article.ts';
import { RenderCrawlError } from '../../model/errors.ts';
import type { Image, ImageFetcher } from '../image-fetcher.ts';
import { createLinkResolver } from '../link-resolver.ts';
import { readingOrder } from '../order/reading-order.ts';
import { asWriteError } from '../replace-file.ts';
import { readTitles } from '../titles.ts';
import { Binding } from './binding.ts';
import { type Chapter, type ChapterContext, setChapter } from './chapter.ts';
import { setFrontMatter } from './front-matter.ts';
import { writeNumberedFile } from './numbered-file.ts';
import { openPrinter, type Printer } from './printer.ts';

export interface PdfOptions {
  /** If it exists, the book gets the next free number: `documentation2.pdf`. */
  file: string;
  /** For the cover. By default the site's name. */
  title?: string;
  date?: Date;
  browserPath?: string;
  /** A picture that this does not give is printed as its `alt` text. */
  images: Pick<ImageFetcher, 'fetch'>;
  signal?: AbortSignal;
  onNotice?: (message: string) => void;
  /** Called when a part has been printed. */
  onProgress?: (chaptersDone: number) => void;
}

export interface WrittenPdf {
  file: string;
  chapters: number;
}

/** Chromium's time and memory grow faster than the document, so a long book is printed in parts of about this size. */
const PART = { characters: 1_500_000, chapters: 50 };

/** Prints the pages as one book. */
export async function writePdf(pages: PageSet, options: PdfOptions): Promise<WrittenPdf> {
  if (pages.urls.length === 0) throw new RenderCrawlError('usage', 'There are no pages to make a PDF of.');
  try {
    const file = await writeNumberedFile(options.file, () => withPrinter(options, (it) => print(pages, it, options)));
    return { file, chapters: pages.urls.length };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw asWriteError(error, options.file);
  }
}

async function withPrinter<Result>(options: PdfOptions, work: (printer: Printer) => Promise<Result>): Promise<Result> {
  const { browserPath, signal, onNotice = () => {} } = options;
  const printer = await openPrinter(browserPath, onNotice);
  const stop = (): void => void printer.close();
  signal?.addEventListener('abort', stop);
  try {
    signal?.throwIfAborted();
    const result = await work(printer);
    signal?.throwIfAborted();
    return result;
  } finally {
    signal?.removeEventListener('abort', stop);
    await printer.close();
  }
}

async function print(pages: PageSet, printer: Printer, options: PdfOptions): Promise<Uint8Array> {
  const resolve = createLinkResolver(pages);
  const entries = readingOrder(pages, resolve);
  const numbers = new Map(entries.map(({ url }, index) => [url, index]));
  const titles = readTitles(
    entries.map(({ url }) => {
      const { title, headings } = pages.page(url);
      return { url, title, heading: headings[0] };
    }),
  );
  const pictures = new Map<string, Promise<string | undefined>>();
  const context: ChapterContext = {
    placeOf(href) {
      const found = resolve(href);
      return found && { chapter: numbers.get(found.url) ?? 0, anchor: found.id };
    },
    picture(source, pageUrl) {
      const picture = pictures.get(source) ?? options.images.fetch(source, pageUrl).then(asDataUrl);
      pictures.set(source, picture);
      return picture;
    },
  };

  const binding = await Binding.create();
  const chapters: Chapter[] = [];
  let part = { html: '', chapters: 0 };
  for (const [index, { url, depth }] of entries.entries()) {
    options.signal?.throwIfAborted();
    const page = pages.page(url);
    const heading = { text: titles.pages[index] ?? url, place: { chapter: index, anchor: '' } };
    const { html, sections } = await setChapter(page, heading, context);
    chapters.push({ ...heading, depth, sections });
    part = { html: part.html + html, chapters: part.chapters + 1 };
    if (part.html.length >= PART.characters || part.chapters >= PART.chapters || index === entries.length - 1) {
      await binding.addChapters(await printer.print(part.html));
      options.onProgress?.(chapters.length);
      part = { html: '', chapters: 0 };
      pictures.clear();
    }
  }

  const sites = [...new Set(entries.map(({ url }) => new URL(url).origin))];
  const name = sites.length === 1 ? titles.site : undefined;
  const cover = { title: options.title || name || 'Documentation', sites, date: options.date ?? new Date() };
  const frontMatter = await printer.print(setFrontMatter(cover, chapters, (place) => binding.pageOf(place)));
  return binding.finish(frontMatter, cover, chapters);
}

function asDataUrl(image: Image | undefined): string | undefined {
  return image && `data:${image.mediaType};base64,${Buffer.from(image.bytes).toString('base64')}`;
}
