import type { Block, PageText } from '../model/page-content.ts';
import type { BlockHash, BlockHashes } from '../model/page-digests.ts';

/** How many blocks at each end of a page are compared, besides the secondary ones. Fewer in `main`, which has no menus. */
const EDGE_BLOCKS = { outside: 300, inMain: 20 };
/** A long text is told by its length and by this much of each end. */
const NAME_CHARS = 60;

export function blockHashesOf({ blocks, lang }: PageText): BlockHashes {
  return { lang, blocks: blocks.filter(mayBeBoilerplate).map(hashBlock) };
}

export function mayBeBoilerplate({ isSecondary, outside }: Block, index: number, { length }: Block[]): boolean {
  return (
    isSecondary === true ||
    outside === 'links' ||
    Math.min(index, length - 1 - index) < EDGE_BLOCKS[outside ? 'outside' : 'inMain']
  );
}

/** A date is told by the word before it. */
function hashBlock({ place = '', text, form }: Block): BlockHash {
  const name = `${place} ${text.length} ${text.slice(0, NAME_CHARS)} ${text.slice(NAME_CHARS).slice(-NAME_CHARS)}`;
  if (!form) return [hashOf(place), hashOf(name)];
  const kind = form === 'date' ? `${form} ${/^\p{L}*/u.exec(text)?.[0]}` : form;
  return [hashOf(place), hashOf(name), hashOf(`${place}:${kind}`)];
}

/** Two multiplicative hashes side by side give 48 bits. With 32, a large site would have lines that pass for others. */
function hashOf(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ unit, 0x85ebca6b);
  }
  return (high >>> 16) * 2 ** 32 + (low >>> 0);
}
