import type { ComposedDocument, PageDocument, Section } from '../model/document.ts';
import type { Block, PageContent } from '../model/page-content.ts';
import { sha256 } from '../runtime/sha256.ts';

export type Identity = Pick<PageDocument, 'id' | 'site' | 'url' | 'textHash'>;

export function composeText(blocks: Block[]): Pick<PageDocument, 'content' | 'sections'> {
  const sections: Section[] = [];
  let offset = 0;
  for (const { text, level, anchor = '' } of blocks) {
    if (level !== undefined) sections.push({ heading: text, level, anchor, offset });
    offset += text.length + 1;
  }
  return { content: blocks.map(({ text }) => text).join('\n'), sections };
}

/** The document is made of `blocks`, not of the blocks in the page's content. */
export function composeDocument(
  { id, site, url, textHash }: Identity,
  reading: PageContent,
  blocks: Block[],
): ComposedDocument {
  const { description, lang, facets, scraped } = reading;
  const { content, sections } = composeText(blocks);
  const headings = sections.map(({ heading }) => heading);
  const title = reading.title || (headings[0] ?? '');
  const fields = {
    id,
    site,
    url,
    title,
    description,
    lang,
    headings,
    content,
    sections,
    facets,
    textHash,
    ...(scraped && { scraped }),
  };
  return { ...fields, hash: sha256(JSON.stringify(fields)) };
}
