import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

/** The build puts it in dist/, which this reaches from the sources too. */
export const READER_BUNDLE: URL = new URL('../../../dist/pdf-reader.js.gz', import.meta.url);
let script: string | undefined;

/** All of src/pdf-reader as one script, with pdf.js and its character maps. */
export function readerScript(): string {
  script ??= gunzipSync(readFileSync(READER_BUNDLE)).toString();
  return script;
}
