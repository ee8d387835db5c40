import { longestValue, type Snapshot, type SnapshotElement } from '../../model/snapshot.ts';
import { elementsOf } from '../tree.ts';

const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original'];
const CANDIDATE = /[\s,]*(\S*[^\s,])(?:\s+([\d.]+)[wx])?/g;

/** Where a link leads, unless following it would run code or open a local file. */
export function linkTarget({ attrs: { href = '' } }: SnapshotElement): string | undefined {
  if (!/^(?:https?:\/\/|mailto:|tel:)/.test(href)) return undefined;
  return href.includes('@') ? href.replace(/(?<=^https?:\/\/)[^/?#]*@/, '') : href;
}

/** The address of the picture that an `img` shows in the end, whether or not its lazy loader has run. */
export function pictureSource({ attrs }: SnapshotElement, base: string): string | undefined {
  const isPixel = [attrs.width, attrs.height].some((size) => size === '0' || size === '1');
  if (isPixel) return undefined;
  const ofSet = largestOf(attrs, 'data-srcset') ?? largestOf(attrs, 'srcset');
  const isPlaceholder = ofSet !== undefined && attrs.src?.startsWith('data:') === true;
  const whole = (name: string): string | undefined => (isCut(attrs, name) ? undefined : attrs[name]);
  const source = [...LAZY_SOURCES.map(whole), isPlaceholder ? '' : whole('src'), ofSet].find(Boolean);
  if (source === undefined) return undefined;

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

function isCut(attrs: SnapshotElement['attrs'], name: string): boolean {
  return attrs[name]?.length === longestValue(name);
}

function largestOf(attrs: SnapshotElement['attrs'], srcset: string): string | undefined {
  const candidates = [...(attrs[srcset] ?? '').matchAll(CANDIDATE)];
  if (isCut(attrs, srcset)) candidates.pop();
  return candidates.sort((a, b) => Number(b[2] ?? 1) - Number(a[2] ?? 1))[0]?.[1];
}
