import {
  ParseSpeeds,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFName,
  type PDFPage,
  PDFString,
  rgb,
  StandardFonts,
} from '../../vendor/pdf-lib.ts';
import { addBookmarks } from './bookmarks.ts';
import type { Chapter } from './chapter.ts';
import type { Cover } from './front-matter.ts';
import { nameOf, namesIn, type Place } from './places.ts';

const key = (name: string): PDFName => PDFName.of(name);
const NUMBER = { size: 8.5, y: 36, color: rgb(0.35, 0.39, 0.43) };

/** Joins the printed parts into one document, with page numbers, bookmarks and links that lead from part to part. */
export class Binding {
  readonly #book: PDFDocument;
  readonly #body: PDFPage[] = [];
  readonly #destinations = new Map<string, { pageNumber: number; view: PDFArray }>();

  private constructor(book: PDFDocument) {
    this.#book = book;
  }

  static async create(): Promise<Binding> {
    return new Binding(await PDFDocument.create({ updateMetadata: false }));
  }

  async addChapters(pdf: Uint8Array): Promise<void> {
    const part = await load(pdf);
    const pages = await this.#book.copyPages(part, part.getPageIndices());
    const indexes = new Map<unknown, number>(part.getPages().map(({ ref }, index) => [ref, index]));
    const named = part.catalog.lookupMaybe(key('Dests'), PDFDict);
    for (const name of named?.keys() ?? []) {
      const [target, ...position] = named?.lookup(name, PDFArray).asArray() ?? [];
      const index = indexes.get(target) ?? -1;
      const page = pages[index];
      if (!page) continue;
      const view = this.#book.context.obj([page.ref, ...position]);
      this.#destinations.set(name.decodeText(), { pageNumber: this.#body.length + index + 1, view });
    }
    for (const page of pages) this.#body.push(this.#book.addPage(page));
  }

  /** The first chapter starts on page 1, so the numbers do not depend on the length of the table of contents. */
  pageOf(place: Place): number {
    return this.#destinations.get(nameOf(place))?.pageNumber ?? 0;
  }

  async finish(frontMatter: Uint8Array, { title, date }: Cover, chapters: Chapter[]): Promise<Uint8Array> {
    const book = this.#book;
    const part = await load(frontMatter);
    const front = await book.copyPages(part, part.getPageIndices());
    for (const [index, page] of front.entries()) book.insertPage(index, page);

    for (const page of [...front, ...this.#body]) this.#resolveLinks(page);
    await this.#numberPages(front.length);
    addBookmarks(book, chapters, (place) => this.#destinations.get(nameOf(place))?.view);
    book.setTitle(title, { showInWindowTitleBar: true });
    book.setCreator('render-crawl');
    book.setCreationDate(date);
    return book.save({ objectsPerTick: 2000 });
  }

  #resolveLinks(page: PDFPage): void {
    for (const reference of page.node.Annots()?.asArray() ?? []) {
      const link = this.#book.context.lookup(reference, PDFDict);
      const address = link.lookupMaybe(key('A'), PDFDict)?.lookupMaybe(key('URI'), PDFString, PDFHexString);
      const names = namesIn(address?.decodeText() ?? '');
      if (!names) continue;
      link.delete(key('A'));
      const [destination] = names.flatMap((name) => this.#destinations.get(name) ?? []);
      if (destination) link.set(key('Dest'), destination.view);
    }
  }

  async #numberPages(frontPages: number): Promise<void> {
    const { catalog, context } = this.#book;
    const font = await this.#book.embedFont(StandardFonts.Helvetica);
    for (const [index, page] of this.#body.entries()) {
      const text = String(index + 1);
      page.drawText(text, { ...NUMBER, font, x: (page.getWidth() - font.widthOfTextAtSize(text, NUMBER.size)) / 2 });
    }
    // A viewer then counts as the pages do: i, ii, 1, 2.
    catalog.set(key('PageLabels'), context.obj({ Nums: [0, { S: 'r' }, frontPages, { S: 'D' }] }));
  }
}

function load(pdf: Uint8Array): Promise<PDFDocument> {
  return PDFDocument.load(pdf, { parseSpeed: ParseSpeeds.Fastest, updateMetadata: false });
}
