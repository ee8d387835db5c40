import { isUtf8 } from 'node:buffer';
import { MIMEType } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';

/** A page that declares no charset is taken for UTF-8 if it can be. */
export function decodeHtml(bytes: Uint8Array, contentType: string | undefined): string {
  return legacyHookDecode(bytes, htmlEncoding(bytes, contentType, isUtf8(bytes) ? 'UTF-8' : undefined));
}

/** By the HTML standard's algorithm, whose default is Windows-1252. */
export function htmlEncoding(bytes: Uint8Array, contentType: string | undefined, defaultEncoding?: string): string {
  return getEncoding(bytes, { transportLayerEncodingLabel: charsetOf(contentType), defaultEncoding });
}

function charsetOf(contentType: string | undefined): string | undefined {
  try {
    return new MIMEType(contentType ?? '').params.get('charset') ?? undefined;
  } catch {
    return undefined;
  }
}
