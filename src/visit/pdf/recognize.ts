import { percentDecoded } from '../../model/url-parts.ts';

type Headers = Record<string, string>;

export const PDF_TYPE = 'application/pdf';
/** How much of a file `startsAsPdf` needs. */
export const HEAD_BYTES = 1024;

/** Readers allow some junk before the header, as a server's script may print it. A page that quotes it has markup there. */
export function startsAsPdf(head: string): boolean {
  return /^(?:[^<]*\n)?[^\w<]*%PDF-\d/.test(head.slice(0, HEAD_BYTES));
}

export function hasPdfPath(url: string): boolean {
  return /\.pdf$/i.test(new URL(url).pathname);
}

/** Whether the headers of an answer say that it is a PDF file. */
export function declaresPdf(headers: Headers): boolean {
  const isNamed = isUntyped(headers) && /\.pdf$/i.test(fileNameIn(headers) ?? '');
  return isNamed || /^\s*\w+\/(?:x-)?pdf\b/i.test(headers['content-type'] ?? '');
}

/** Whether the type of a download is one that servers give to any file, so that only the bytes can tell. */
export function isUntyped({ 'content-type': type = '', 'content-disposition': disposition = '' }: Headers): boolean {
  const isAttachedText = /^\s*attachment/i.test(disposition) && /^\s*text\/(?:plain|html)/i.test(type);
  return isAttachedText || /^\s*$|^[^;]*(?:octet|binary|download|unknown)/i.test(type);
}

/** The name under which a browser would save the file. */
export function fileNameOf(url: string, headers: Headers): string {
  const { pathname, hostname } = new URL(url);
  return fileNameIn(headers) ?? percentDecoded(pathname.split('/').findLast((part) => part !== '') ?? hostname);
}

function fileNameIn({ 'content-disposition': disposition = '' }: Headers): string | undefined {
  const [, encoded] = /\bfilename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  if (encoded !== undefined) return percentDecoded(encoded);
  const [, quoted, bare] = /\bfilename\s*=\s*(?:"([^"]+)"|([^;"]+))/i.exec(disposition) ?? [];
  const name = quoted ?? bare?.trim();
  // Node reads a header as Latin-1, and most servers send UTF-8.
  const decoded = name && Buffer.from(name, 'latin1').toString();
  return decoded?.includes('\ufffd') ? name : decoded;
}
