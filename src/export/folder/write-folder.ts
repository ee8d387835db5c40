import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { idOfAnchor } from '../../extract/anchors.ts';
import type { ExportedPage, PageSet } from '../../model/article.ts';
import type { ExportControls, ImageFetcher } from '../image-fetcher.ts';
import { createLinkResolver, type LinkResolver } from '../link-resolver.ts';
import { readingOrder } from '../order/reading-order.ts';
import { asWriteError } from '../replace-file.ts';
import { shortHash, wantedPath } from './file-names.ts';
import { OutputFolder } from './output-folder.ts';
import { savePictures } from './pictures.ts';
import { attributeValues, type References } from './references.ts';

export interface WrittenPage extends Pick<ExportedPage, 'url' | 'title' | 'description'> {
  /** Relative to the output folder, with `/` as separator. */
  path: string;
  /** The page's first heading. */
  heading?: string;
  /** How deep it stands in the site's table of contents, from 0. */
  depth: number;
}

export interface FileFormat {
  /** Such as `md`, with no dot. */
  extension: string;
  render(page: ExportedPage, references: References): string;
  /** What an id is called in a file, if not the same. */
  anchorOf?(id: string): string;
  /** More files, at the top of the folder, that are made of all pages. They get them in reading order, and come in parts. */
  indexes?: { name: string; render(written: WrittenPage[], pages: PageSet): Iterable<string> }[];
}

export interface FolderOptions extends ExportControls {
  folder: string;
  format: FileFormat;
  /** With this, pictures are saved too. The caller closes it. */
  images?: ImageFetcher;
}

/** Counts of files. */
export interface FolderResult {
  pages: number;
  pictures: number;
  removed: number;
}

/** What must be known of all pages before the first is written. */
interface Survey {
  /** By page: the ids that it has, and those that links or its terms name. */
  places: Map<string, { ids: Set<string>; linked: Set<string> }>;
  /** By source: a page that shows it. */
  pictures: Map<string, string>;
}

/** Makes the folder mirror the pages: one file each, and none of an earlier export's that is no longer among them. */
export async function writeFolder(pages: PageSet, options: FolderOptions): Promise<FolderResult> {
  try {
    return await mirror(pages, options);
  } catch (error) {
    throw asWriteError(error, options.folder);
  }
}

async function mirror(pages: PageSet, options: FolderOptions): Promise<FolderResult> {
  const { format, images, signal } = options;
  const folder = new OutputFolder(options.folder, format.extension);
  const indexes = (format.indexes ?? []).map((index) => ({ index, path: folder.claim([], index.name) }));
  const paths = claimPaths(pages.urls, folder, format.extension);
  const resolve = createLinkResolver(pages);
  const { places, pictures } = await survey(pages, resolve, signal);
  const assets = format.extension === 'md' ? '_assets' : `_assets-${format.extension}`;
  const saved = images ? await savePictures(pictures, images, folder, assets) : new Map<string, string>();

  function referencesOf(url: string, from: string): References {
    return {
      link(href) {
        const to = resolve(href);
        const path = to && paths.get(to.url);
        if (!to || path === undefined) return href;
        const anchor = places.get(to.url)?.ids.has(to.id)
          ? `#${format.anchorOf?.(to.id) ?? encodeURIComponent(to.id)}`
          : '';
        return to.url === url && anchor !== '' ? anchor : relativePath(from, path) + anchor;
      },
      picture: (source) => (saved.has(source) ? relativePath(from, saved.get(source) ?? '') : source),
      isLinked: (id) => places.get(url)?.linked.has(id) === true,
    };
  }

  const written: WrittenPage[] = [];
  const order = indexes.length > 0 ? readingOrder(pages, resolve) : pages.urls.map((url) => ({ url, depth: 0 }));
  for (const { url, depth } of order) {
    await breathe(signal);
    const page = pages.page(url);
    const path = paths.get(url) ?? '';
    folder.write(path, format.render(page, referencesOf(url, path)));
    written.push({ url, title: page.title, heading: page.headings[0], description: page.description, path, depth });
  }
  for (const { index, path } of indexes)
    if (path !== undefined) await folder.writeParts(path, index.render(written, pages), signal);

  for (const path of folder.obstacles)
    options.warn(`${path} in ${options.folder} is not from this export, so it stays as it is.`);
  return { pages: written.length, pictures: saved.size, removed: folder.sweep().length };
}

/** Where several URLs want one name, the shortest gets it, and the others get it with a hash of their own. */
function claimPaths(urls: readonly string[], folder: OutputFolder, extension: string): Map<string, string> {
  const withHost = new Set(urls.map((url) => new URL(url).origin)).size > 1;
  const paths = new Map<string, string>();
  for (const url of urls.toSorted((a, b) => a.length - b.length)) {
    const folders = wantedPath(url, withHost);
    const name = folders.pop();
    let path = folder.claim(folders, `${name}.${extension}`);
    for (let salt = ''; path === undefined; salt += '+')
      path = folder.claim(folders, `${name}-${shortHash(url + salt)}.${extension}`);
    paths.set(url, path);
  }
  return paths;
}

async function survey(pages: PageSet, resolve: LinkResolver, signal: AbortSignal): Promise<Survey> {
  const places: Survey['places'] = new Map(pages.urls.map((url) => [url, { ids: new Set(), linked: new Set() }]));
  const pictures: Survey['pictures'] = new Map();
  for (const [url, place] of places) {
    await breathe(signal);
    const { article, sections } = pages.page(url);
    const { html } = article;
    place.ids = new Set(Array.from(attributeValues(html, 'id'), detached));
    // A renderer gives a heading an id of its own accord, but not a term that opens a section.
    const markers = attributeValues(html, 'a id');
    for (const { anchor } of sections) if (markers.has(idOfAnchor(anchor))) place.linked.add(idOfAnchor(anchor));
    for (const href of attributeValues(html, 'href')) {
      const to = href.includes('#') ? resolve(href) : undefined;
      if (to?.id) places.get(to.url)?.linked.add(detached(to.id));
    }
    for (const source of attributeValues(html, 'src')) if (!pictures.has(source)) pictures.set(detached(source), url);
  }
  return { places, pictures };
}

/** A part of a string keeps the whole of it in memory, which here is a whole article. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** Lets a signal, and whatever else the process does, have its turn. */
async function breathe(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}

function relativePath(from: string, to: string): string {
  return posix.relative(`/${posix.dirname(from)}`, `/${to}`);
}
