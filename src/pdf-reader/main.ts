// Runs in a page of its own, with no network. The build bundles it, with pdf.js, to dist/pdf-reader.js.gz.
import type { PdfReader, PdfReading } from '../model/pdf.ts';
import { concat, fromBase64 } from './bytes.ts';
import { readDocument } from './document.ts';

/** A call that takes much longer than this is stuck on one page, which is how the crawler can tell. */
const STEP_MS = 250;

const parts: Uint8Array[] = [];
let pages: AsyncGenerator<void, PdfReading> | undefined;

const reader: PdfReader = {
  append(base64) {
    parts.push(fromBase64(base64));
  },
  async read() {
    pages ??= readDocument(concat(parts.splice(0)));
    for (const endsAt = performance.now() + STEP_MS; performance.now() < endsAt; ) {
      const { done, value } = await pages.next();
      if (!done) continue;
      pages = undefined;
      return value;
    }
    return undefined;
  },
};

Object.assign(globalThis, { __pdfReader: reader });
