import { type PDFArray, type PDFDocument, PDFHexString, PDFName, type PDFRef } from '../../vendor/pdf-lib.ts';
import type { Chapter, Heading } from './chapter.ts';
import type { Place } from './places.ts';

interface Bookmark extends Heading {
  children: Bookmark[];
}

/** A bookmark for each chapter, nested as in the table of contents, with its sections folded beneath it. */
export function addBookmarks(
  { context, catalog }: PDFDocument,
  chapters: Chapter[],
  viewOf: (place: Place) => PDFArray | undefined,
): void {
  function write(bookmarks: Bookmark[], parent: PDFRef): { First?: PDFRef; Last?: PDFRef } {
    const written = bookmarks.map((bookmark) => ({ ...bookmark, ref: context.nextRef() }));
    for (const [index, { text, place, children, ref }] of written.entries()) {
      const item = context.obj({
        Title: PDFHexString.fromText(text),
        Dest: viewOf(place),
        Parent: parent,
        Prev: written[index - 1]?.ref,
        Next: written[index + 1]?.ref,
        // A negative count means folded.
        Count: children.length > 0 ? -children.length : undefined,
        ...write(children, ref),
      });
      context.assign(ref, item);
    }
    return { First: written[0]?.ref, Last: written.at(-1)?.ref };
  }

  const top = nest(chapters);
  const root = context.nextRef();
  context.assign(root, context.obj({ Type: 'Outlines', Count: top.length, ...write(top, root) }));
  catalog.set(PDFName.of('Outlines'), root);
  catalog.set(PDFName.of('PageMode'), PDFName.of('UseOutlines'));
}

function nest(chapters: Chapter[]): Bookmark[] {
  const top: Bookmark[] = [];
  const levels = [top];
  for (const { text, place, depth, sections } of chapters) {
    const children = sections.map((section): Bookmark => ({ ...section, children: [] }));
    levels.splice(depth + 1);
    levels.at(-1)?.push({ text, place, children });
    levels.push(children);
  }
  return top;
}
