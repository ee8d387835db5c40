// The legacy build, since the other needs the newest browser. With the worker's code loaded, pdf.js starts no worker.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { getDocument, type PDFDocumentProxy, Util, VerbosityLevel } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { formatCount } from '../model/count.ts';
import { PDF_LIMITS, type PdfReading } from '../model/pdf.ts';
import { fromBase64, limitByteArrays } from './bytes.ts';
import { layOut } from './layout/layout.ts';
import { linesOf, type Page, type TextRun } from './layout/lines.ts';
import { titleOf } from './layout/title.ts';

const MAX_ERRORS = 5;
const DAMAGED: PdfReading = { kind: 'unreadable', problem: 'damaged' };
const EXPLODES = tooLarge(`a stream of more than ${PDF_LIMITS.streamBytes / 2 ** 20} MiB`);

/** It is never reset: the crawler closes the reader's browser page after any file that gives no text. */
const memory = limitByteArrays(PDF_LIMITS.streamBytes);

type TextContent = Awaited<ReturnType<Awaited<ReturnType<PDFDocumentProxy['getPage']>>['getTextContent']>>;

/** Gives pdf.js the character maps that Chinese, Japanese and Korean fonts name. Text needs none of its other data. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const data = Object.hasOwn(CMAPS, filename) ? CMAPS[filename] : undefined;
    if (data === undefined) throw new Error(`${filename} is not bundled`);
    return fromBase64(data);
  }
}

/** Reads the text of a file, and pauses before each page. */
export async function* readDocument(data: Uint8Array): AsyncGenerator<void, PdfReading> {
  let document: PDFDocumentProxy;
  try {
    document = await open(data);
  } catch (error) {
    if (memory.isExceeded) return EXPLODES;
    const isLocked = error instanceof Error && error.name === 'PasswordException';
    return isLocked ? { kind: 'unreadable', problem: 'encrypted' } : DAMAGED;
  }
  if (document.numPages > PDF_LIMITS.pages) return tooLarge(`more than ${formatCount(PDF_LIMITS.pages, 'page')}`);

  const pages: Page[] = [];
  const errors: string[] = [];
  const size = { characters: 0, lines: 0 };
  for (let number = 1; number <= document.numPages; number++) {
    yield;
    const page = await readPage(document, number).catch(() => undefined);
    if (!page && errors.length < MAX_ERRORS) errors.push(`error on page ${number} of the PDF file`);
    pages.push(page ?? { height: 0, lines: [] });
    for (const { text } of page?.lines ?? []) size.characters += text.length;
    size.lines += page?.lines.length ?? 0;
    if (memory.isExceeded) return EXPLODES;
    if (size.lines > PDF_LIMITS.lines) return tooLarge(`more than ${formatCount(PDF_LIMITS.lines, 'line')}`);
    if (size.characters > PDF_LIMITS.characters)
      return tooLarge(`more than ${formatCount(PDF_LIMITS.characters, 'character')}`);
  }
  if (size.lines === 0) return errors.length > 0 ? DAMAGED : { kind: 'unreadable', problem: 'no-text' };

  yield;
  const paragraphs = layOut(pages);
  const { titles, ...metadata } = await readMetadata(document);
  await document.destroy();
  return { kind: 'text', text: { ...metadata, title: titleOf(titles, paragraphs), pages: paragraphs, errors } };
}

/** A file's own scripts run only in pdf.js's viewer, which is not bundled. */
function open(data: Uint8Array): Promise<PDFDocumentProxy> {
  return getDocument({
    data,
    BinaryDataFactory: BundledData,
    isEvalSupported: false,
    useWasm: false,
    disableFontFace: true,
    verbosity: VerbosityLevel.ERRORS,
  }).promise;
}

async function readPage(document: PDFDocumentProxy, number: number): Promise<Page> {
  const page = await document.getPage(number);
  const { transform, height } = page.getViewport({ scale: 1 });
  const lines = linesOf(runsOf(await page.getTextContent(), transform));
  page.cleanup();
  return { height, lines };
}

/** `view` turns the file's coordinates into those of the page as it is shown. */
function runsOf({ items, styles }: TextContent, view: number[]): TextRun[] {
  return items.flatMap((item) => {
    if (!('str' in item)) return [];
    const [a = 0, b = 0, c = 0, d = 0, x = 0, y = 0] = Util.transform(view, item.transform) as number[];
    const isVertical = item.dir === 'ttb';
    return {
      text: item.str,
      x,
      y,
      angle: Math.atan2(b, a) + (isVertical ? Math.PI / 2 : 0),
      length: isVertical ? item.height : item.width,
      size: Math.hypot(c, d),
      isMonospace: styles[item.fontName]?.fontFamily === 'monospace',
    };
  });
}

async function readMetadata(
  document: PDFDocumentProxy,
): Promise<{ titles: string[]; description: string; lang: string }> {
  const found = await document.getMetadata().catch(() => undefined);
  const info = (found?.info ?? {}) as Record<string, unknown>;
  const text = (value: unknown): string => (typeof value === 'string' ? value.slice(0, 2000).trim() : '');
  return {
    titles: [text(info.Title), text(found?.metadata?.get('dc:title'))],
    description: text(info.Subject),
    // Programs that do not know the language write `x-unknown` or the like.
    lang: /^(?!und)[a-z]{2,3}(?:-|$)/i.test(text(info.Language)) ? text(info.Language) : '',
  };
}

function tooLarge(what: string): PdfReading {
  return { kind: 'too-large', reason: `a PDF file with ${what}` };
}
