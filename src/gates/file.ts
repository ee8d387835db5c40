import type { UrlRules } from '../model/url-rules.ts';
import type { Candidate, Gate } from './candidate.ts';

/** Endings that routes have too (`/docs/next.js`, `/guide/package.json`) are left for the content type to settle. */
const EXTENSIONS_BY_KIND = {
  'an image': 'apng avif bmp gif heic ico jpeg jpg png psd svg tif tiff webp',
  'an archive': '7z bz2 gz rar tar tgz xz zip zst',
  'an installer': 'apk deb dmg exe iso jar msi rpm whl',
  'a media file': 'aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg ogg ogv wav webm wmv',
  'a font': 'eot otf ttf woff woff2',
  'a document file': 'doc docx epub odp ods odt pdf ppt pptx rtf xls xlsx',
};

const KIND_BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS_BY_KIND).flatMap(([kind, extensions]) =>
    extensions.split(' ').map((extension) => [extension, kind] as const),
  ),
);

/** Refuses the files that are known by their ending, but for the kinds that are read. */
export function fileGate(files: UrlRules['files'] = []): Gate {
  const read = new Set<string>(files);
  return (candidate) => {
    const extension = extensionOf(candidate);
    const kind = read.has(extension) ? undefined : KIND_BY_EXTENSION.get(extension);
    return kind && `${kind} (.${extension})`;
  };
}

export function extensionOf({ path }: Candidate): string {
  return path.slice(path.lastIndexOf('.') + 1).toLowerCase();
}
