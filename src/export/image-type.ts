export interface ImageType {
  mediaType: string;
  /** Such as `png`, with no dot. */
  extension: string;
}

/** Each pattern is for the first bytes of a file, read as Latin-1. */
const SIGNATURES: [RegExp, mediaType: string, extension: string][] = [
  [/^\x89PNG/, 'image/png', 'png'],
  [/^\xff\xd8\xff/, 'image/jpeg', 'jpg'],
  [/^GIF8[79]a/, 'image/gif', 'gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp', 'webp'],
  [/^.{4}ftypavi[fs]/s, 'image/avif', 'avif'],
  [/^BM.{4}\0{4}/s, 'image/bmp', 'bmp'],
  [/^\0\0.\0[^\0]\0/s, 'image/x-icon', 'ico'],
  [/^(?:\xef\xbb\xbf)?\s*(?=<[?!s])(?!.*<html).*?<svg[\s>]/s, 'image/svg+xml', 'svg'],
];
const SNIFFED_BYTES = 4096;

/** By the bytes alone: servers label pictures wrongly, and an app answers for a missing one with its shell. */
export function imageTypeOf(bytes: Uint8Array): ImageType | undefined {
  const start = Buffer.from(bytes.subarray(0, SNIFFED_BYTES)).toString('latin1');
  const found = SIGNATURES.find(([pattern]) => pattern.test(start));
  return found && { mediaType: found[1], extension: found[2] };
}
