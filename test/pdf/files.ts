import { PDFDocument, StandardFonts } from 'pdf-lib';
import { type Handler, send } from '../support/site.ts';

/** A file with one line of text on each page. An empty text gives a page with a drawing and nothing to read. */
export async function pdf(texts: string[], title?: string): Promise<Buffer> {
  const document = await PDFDocument.create({ updateMetadata: false });
  const font = await document.embedFont(StandardFonts.Helvetica);
  if (title !== undefined) document.setTitle(title);
  for (const text of texts) {
    const page = document.addPage([600, 800]);
    if (text === '') page.drawRectangle({ x: 50, y: 50, width: 500, height: 700 });
    else page.drawText(text, { x: 50, y: 500, size: 10, font });
  }
  return Buffer.from(await document.save());
}

export function file(bytes: Buffer, headers: Record<string, string> = {}): Handler {
  return send(200, 'application/pdf', bytes, headers);
}

export const HELVETICA = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>';

export interface RawParts {
  /** The page's content stream, as `stream` makes it. */
  content: string;
  /** It is `/F`. */
  font?: string;
  /** Further objects, numbered from 6. */
  objects?: string[];
  /** Further entries of these dictionaries. */
  resources?: string;
  catalog?: string;
  trailer?: string;
}

/** A file of one page, for what pdf-lib does not write. */
export function rawPdf(parts: RawParts): Buffer {
  const { content, font = HELVETICA, objects = [], resources = '', catalog = '', trailer = '' } = parts;
  const all = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> ${resources} >> >>`,
    content,
    font,
    ...objects,
  ];
  let text = '%PDF-1.4\n';
  let table = `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of all.entries()) {
    table += `${String(text.length).padStart(10, '0')} 00000 n \n`;
    text += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${all.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${text.length}\n%%EOF\n`;
  return Buffer.from(text + table + end, 'latin1');
}

export function stream(data: string, entries = ''): string {
  return `<< /Length ${data.length} ${entries} >>\nstream\n${data}\nendstream`;
}

export const HELLO = stream('BT /F 10 Tf 50 500 Td (Hello there.) Tj ET');

/** No password opens it, the empty one included. */
export function encryptedPdf(): Buffer {
  const [hash, id] = ['ab'.repeat(32), 'cd'.repeat(16)];
  const objects = [`<< /Filter /Standard /V 1 /R 2 /P -4 /O <${hash}> /U <${hash}> >>`];
  return rawPdf({ content: HELLO, objects, trailer: `/Encrypt 6 0 R /ID [<${id}> <${id}>]` });
}
