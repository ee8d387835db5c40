import { sha256 } from '../../runtime/sha256.ts';
import { inherit, type Line, type Outline } from '../outline.ts';
import { isDateLine } from './furniture.ts';
import { firstClassOf } from './landmarks.ts';

/** A link that stands in one of these is an entry of the page's own list. */
const ENTRY_TAGS = new Set(['li', 'dl', 'table']);
const PLACE_CHARS = 8;

interface Path {
  tags: string;
  /** The first class of the innermost box that has one. Those further out often name the single page. */
  name: string;
  isEntry: boolean;
}

/** Gives each block what it takes to compare it with those of the site's other pages. */
export function markPlaces(outline: Outline): void {
  const hashes = new Map<string, string>();
  const hashOf = (text: string): string => {
    const hash = hashes.get(text) ?? sha256(text).slice(0, PLACE_CHARS);
    hashes.set(text, hash);
    return hash;
  };
  const pathOf = inherit<Path>(outline, (box, outer) => ({
    tags: hashOf(`${outer?.tags} ${box.element.tag}`),
    name: (box.element.tag === 'html' || box.element.tag === 'body' ? '' : firstClassOf(box)) ?? outer?.name ?? '',
    isEntry: outer?.isEntry === true || ENTRY_TAGS.has(box.element.tag),
  }));

  for (const line of outline.lines) {
    const path = pathOf(line.box);
    line.block.place = hashOf(`${path.tags} ${path.name}`);
    if (isDateLine(line)) line.block.form = 'date';
    else if (!path.isEntry && isLinkBar(line)) line.block.form = 'links';
  }
}

function isLinkBar({ block, box, size, sizes, targets }: Line): boolean {
  // An address that is spelled out is a reference in the text.
  if (block.text.includes('://')) return false;
  return block.level === undefined && size > 0 && sizes.link === size && (targets > 1 || box.element.tag !== 'p');
}
