import { BLOCK_END } from '../model/article.ts';
import type { Block, PageContent } from '../model/page-content.ts';
import { pack, unpack } from './packed.ts';

/** The article's draft holds the text of nearly every block, so such a block is stored with `FROM_DRAFT` for its text. */
type StoredReading = Omit<PageContent, 'blocks'> & { blocks: (Omit<Block, 'text'> & { text: string | 0 })[] };

const FROM_DRAFT = 0;
const CHARACTERS: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' };

export function packReading(reading: PageContent): Uint8Array {
  const texts = textsOf(reading.article.html);
  const blocks = reading.blocks.map((block, index) =>
    block.text === texts[index] ? ({ ...block, text: FROM_DRAFT } as const) : block,
  );
  return pack({ ...reading, blocks } satisfies StoredReading);
}

export function unpackReading(blob: Uint8Array): PageContent {
  const reading = unpack(blob) as StoredReading;
  const texts = textsOf(reading.article.html);
  for (const [index, block] of reading.blocks.entries()) if (block.text === FROM_DRAFT) block.text = texts[index] ?? '';
  return reading as PageContent;
}

/** The text of each block of a draft. Stored readings rest on this, so a change to it needs a migration. */
function textsOf(draft: string): string[] {
  return draft
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:amp|lt|gt|quot);/g, (entity) => CHARACTERS[entity] ?? '')
    .replace(/[ \n]{2,}|\n/g, ' ')
    .split(BLOCK_END)
    .map((text) => text.trim());
}
