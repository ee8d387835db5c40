import type { ComposedDocument, PageDocument, Section } from '../model/document.ts';
import { sha256 } from '../runtime/sha256.ts';
import { blocksOf, linesOf, type Share, type Shares } from './shares.ts';

export type Identity = Pick<PageDocument, 'id' | 'site' | 'url' | 'textHash'>;

export function composeText(shares: Share[]): Pick<PageDocument, 'content' | 'sections' | 'secondary'> {
  const [blocks, secondary] = [blocksOf(shares, 'main'), linesOf(blocksOf(shares, 'secondary'))];
  const sections: Section[] = [];
  let offset = 0;
  for (const { text, level, anchor = '' } of blocks) {
    if (level !== undefined) sections.push({ heading: text, level, anchor, offset });
    offset += text.length + 1;
  }
  return { content: linesOf(blocks), sections, ...(secondary !== '' && { secondary }) };
}

export function composeDocument(identity: Identity, shares: Shares): ComposedDocument {
  const fields = fieldsOf(identity, shares);
  return { ...fields, hash: sha256(JSON.stringify(fields)) };
}

/** Stored hashes rest on the order of these, and on a field without a value being left out. */
function fieldsOf({ id, site, url, textHash }: Identity, shares: Shares): Omit<ComposedDocument, 'hash'> {
  const { title, description, lang, facets, scraped } = shares[0].reading;
  const text = composeText(shares);
  const headings = text.sections.map(({ heading }) => heading);
  return {
    id,
    site,
    url,
    title: title || (headings[0] ?? ''),
    description,
    lang,
    headings,
    ...text,
    facets,
    textHash,
    ...(scraped && { scraped }),
  };
}
