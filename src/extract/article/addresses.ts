import { LONGEST_ATTRIBUTE, type Snapshot, type SnapshotElement } from '../../model/snapshot.ts';
import { elementsOf } from '../tree.ts';

const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:\s+([\d.]+)[wx])?/g;

/** Where a link leads, unless following it would run code or open a local file. */
export function linkTarget({ attrs: { href = '' } }: SnapshotElement): string | undefined {
  if (!/^(?:https?:\/\/|mailto:|tel:)/.test(href) || /\p{Cc}/u.test(href)) return undefined;
  return href.includes('@') ? href.replace(/(?<=^https?:\/\/)[^/?#]*@/, '') : href;
}

/** The address of the picture that an `img` shows in the end, whether or not its lazy loader has run. */
export function pictureSource({ attrs }: SnapshotElement, base: string): string | undefined {
  const isPixel = [attrs.width, attrs.height].some((size) => size === '0' || size === '1');
  if (isPixel) return undefined;
  const ofSet = largestOf(attrs['data-srcset'] ?? attrs.srcset ?? '');
  const isPlaceholder = ofSet !== undefined && attrs.src?.startsWith('data:') === true;
  const source = [...LAZY_SOURCES.map((name) => attrs[name]), isPlaceholder ? '' : attrs.src, ofSet].find(Boolean);
  // The snapshot has cut such a value short.
  if (source === undefined || source.length === LONGEST_ATTRIBUTE) return undefined;

  const url = URL.parse(source, base);
  if (!url || !/^(?:https?:|data:image\/)/.test(url.href)) return undefined;
  url.username = url.password = '';
  return url.href;
}

export function baseOf({ root, url }: Snapshot): string {
  const head = elementsOf(root).find(({ tag }) => tag === 'head');
  const base = head && elementsOf(head).find(({ tag, attrs }) => tag === 'base' && attrs.href !== undefined);
  return URL.parse(base?.attrs.href ?? '', url)?.href ?? url;
}

function largestOf(srcset: string): string | undefined {
  const candidates = [...srcset.matchAll(CANDIDATE)];
  if (srcset.length === LONGEST_ATTRIBUTE) candidates.pop();
  return candidates.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1))[0]?.[1];
}
