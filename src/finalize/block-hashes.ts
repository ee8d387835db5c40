import type { Block, PageText } from '../model/page-content.ts';
import type { BlockHash, BlockHashes } from '../model/page-digests.ts';
import { quickHash } from '../runtime/quick-hash.ts';

/** How many blocks at each end of a page are compared, besides the secondary ones. Fewer in `main`, which has no menus. */
const EDGE_BLOCKS = { outside: 300, inMain: 20 };
/** Of a long text, only its length and this much of each end are hashed. */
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

/** A form gets a third hash, which ignores the text. That of a date has the line's first word, such as "Updated". */
function hashBlock({ place = '', text, form }: Block): BlockHash {
  const name = `${place} ${text.length} ${text.slice(0, NAME_CHARS)} ${text.slice(NAME_CHARS).slice(-NAME_CHARS)}`;
  if (!form) return [quickHash(place), quickHash(name)];
  const kind = form === 'date' ? `${form} ${/^\p{L}*/u.exec(text)?.[0]}` : form;
  return [quickHash(place), quickHash(name), quickHash(`${place}:${kind}`)];
}
